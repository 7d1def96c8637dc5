find_package(GTest REQUIRED)
include(GoogleTest)

# drumlin_core_test_program(NAME SOURCES...) makes the program test_NAME, which links only drumlin::core.
function(drumlin_core_test_program name)
  add_executable(test_${name} ${ARGN})
  drumlin_configure(test_${name})
  # Tests spend their time in the library; optimising them only slows the build.
  target_compile_options(test_${name} PRIVATE -O1)
  # Likewise, reading GoogleTest takes longer than most files that use it.
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE DRUMLIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${name} PRIVATE drumlin::core fmt::fmt GTest::gtest_main)
endfunction()

# drumlin_test_program(NAME SOURCES...) also links drumlin::drumlin.
function(drumlin_test_program name)
  drumlin_core_test_program(${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE drumlin::drumlin GTest::gmock)
endfunction()

# drumlin_test(NAME SOURCES...) also registers each of its tests with CTest.
function(drumlin_test name)
  drumlin_test_program(${name} ${ARGN})
  gtest_discover_tests(test_${name})
endfunction()

add_subdirectory(pinned)
if(NOT DRUMLIN_FILES)
  return()
endif()

add_subdirectory(engine)
add_subdirectory(voxel)
add_subdirectory(forms)
add_subdirectory(world)
add_subdirectory(scatter)
add_subdirectory(erosion)
add_subdirectory(imports)
add_subdirectory(platform)

# The rest work the programs through /bin/sh, /proc and an X server.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()
add_subdirectory(cli)
add_subdirectory(engines)
add_subdirectory(blockworlds)
add_subdirectory(scene)
add_subdirectory(tiled)
add_subdirectory(consumers)
if(DRUMLIN_C)
  add_subdirectory(c)
endif()
if(DRUMLIN_PYTHON)
  add_subdirectory(python)
endif()
if(DRUMLIN_VIEWER)
  add_subdirectory(viewer)
  add_subdirectory(render)
  add_subdirectory(docs)
endif()
add_subdirectory(save)
