set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1 DRUMLIN_PROGRAM=$<TARGET_FILE:drumlin>)

# One test for each file, so that they run side by side.
foreach(part IN ITEMS Arrays Arguments Worlds Exports Processes Dask Examples)
  string(TOLOWER ${part} file)
  add_test(NAME Python.${part}
    COMMAND ${DRUMLIN_INTERPRETER} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${file}.py)
  set_tests_properties(Python.${part} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()
