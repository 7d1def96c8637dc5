# Follows each page of the manual with the real program.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  get_filename_component(name ${page} NAME_WE)
  add_test(NAME Docs.${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/check_page.py $<TARGET_FILE:drumlin> ${page})
endforeach()
add_test(NAME Docs.TheCheckerFindsMistakes
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/checker_test.py $<TARGET_FILE:drumlin>)
