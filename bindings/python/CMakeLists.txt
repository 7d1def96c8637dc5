# Leaves the package in python/ of the build folder. setup.py builds the module alone.

# The first Python on the PATH may be one that cannot see Debian's NumPy.
if(NOT Python_EXECUTABLE AND NOT Python_ROOT_DIR AND EXISTS /etc/debian_version AND EXISTS /usr/bin/python3)
  set(Python_EXECUTABLE /usr/bin/python3)
endif()
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
set(DRUMLIN_INTERPRETER ${Python_EXECUTABLE} CACHE INTERNAL "The Python that the module is for")

set(package ${PROJECT_BINARY_DIR}/python/drumlin)

Python_add_library(drumlin_python_module MODULE WITH_SOABI
  native/arrays.cpp native/engine.cpp native/interpreter.cpp native/module.cpp native/output.cpp native/pieces.cpp)
drumlin_configure(drumlin_python_module)
# The expression keeps a generator from adding a folder for the configuration.
set_target_properties(drumlin_python_module PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
# The time goes in the library; optimising this further only slows the build.
target_compile_options(drumlin_python_module PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_definitions(drumlin_python_module PRIVATE DRUMLIN_VERSION="${PROJECT_VERSION}")
target_include_directories(drumlin_python_module PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(drumlin_python_module PRIVATE drumlin::drumlin pybind11::headers)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/drumlin drumlin/*.py drumlin/*.pyi)
set(copies)
foreach(file IN LISTS files ITEMS py.typed)
  add_custom_command(OUTPUT ${package}/${file} DEPENDS drumlin/${file}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/drumlin/${file} ${package}/${file})
  list(APPEND copies ${package}/${file})
endforeach()
add_custom_target(drumlin_python ALL DEPENDS ${copies})
add_dependencies(drumlin_python drumlin_python_module)
