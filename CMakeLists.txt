cmake_minimum_required(VERSION 3.22)
project(drumlin VERSION 0.1.0 DESCRIPTION "Procedural terrain engine" LANGUAGES CXX)

option(DRUMLIN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DRUMLIN_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(DRUMLIN_VIEWER "Build the viewer, which needs OpenGL, GLFW and Dear ImGui" ON)
option(DRUMLIN_WERROR "Treat warnings as errors" OFF)

include(cmake/layers.cmake)

find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(tl-expected REQUIRED)
find_package(tomlplusplus REQUIRED)

# Each layer may include only those before it.
add_subdirectory(src/base)
add_subdirectory(src/noise)
add_subdirectory(src/field)
add_subdirectory(src/structure)
add_subdirectory(src/recipe)
add_subdirectory(src/world)
add_subdirectory(src/voxel)
add_subdirectory(src/assets)
add_subdirectory(src/picture)
add_subdirectory(src/export)

add_library(drumlin_core INTERFACE)
target_link_libraries(drumlin_core INTERFACE drumlin_world drumlin_voxel)
add_library(drumlin::core ALIAS drumlin_core)

add_library(drumlin_all INTERFACE)
target_link_libraries(drumlin_all INTERFACE drumlin::core drumlin_assets drumlin_picture drumlin_export)
add_library(drumlin::drumlin ALIAS drumlin_all)

if(DRUMLIN_VIEWER)
  add_subdirectory(apps/viewer)
endif()
add_subdirectory(apps/cli)

if(DRUMLIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(DRUMLIN_BENCH)
  add_subdirectory(bench)
endif()
