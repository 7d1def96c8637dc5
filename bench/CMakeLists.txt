find_package(benchmark REQUIRED)

add_executable(drumlin_bench continent.cpp erosion.cpp exports.cpp forms.cpp imports.cpp main.cpp mesher_peer.cpp noise.cpp peer.cpp race.cpp recipes.cpp saves.cpp scaling.cpp scatter.cpp survey.cpp voxels.cpp)
drumlin_configure(drumlin_bench)
set_target_properties(drumlin_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(drumlin_bench PRIVATE drumlin::drumlin benchmark::benchmark fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(drumlin_bench PRIVATE DRUMLIN_PROGRAM="$<TARGET_FILE:drumlin>")
if(DRUMLIN_C)
  target_sources(drumlin_bench PRIVATE c_library.cpp)
  target_compile_definitions(drumlin_bench PRIVATE DRUMLIN_BENCH_C)
  target_link_libraries(drumlin_bench PRIVATE drumlin::c)
endif()

if(DRUMLIN_PYTHON)
  # python_calls.py loads it.
  add_library(drumlin_python_calls MODULE python_calls.cpp)
  drumlin_configure(drumlin_python_calls)
  set_target_properties(drumlin_python_calls PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default
    WINDOWS_EXPORT_ALL_SYMBOLS ON)
  target_link_libraries(drumlin_python_calls PRIVATE drumlin::core)
endif()

if(DRUMLIN_VIEWER)
  add_executable(drumlin_flight flight.cpp)
  drumlin_configure(drumlin_flight)
  set_target_properties(drumlin_flight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(drumlin_flight PRIVATE viewer_render viewer_mesh)

  add_executable(drumlin_blocks blocks.cpp)
  drumlin_configure(drumlin_blocks)
  set_target_properties(drumlin_blocks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(drumlin_blocks PRIVATE viewer_blocks)
endif()

if(DRUMLIN_VIEWER AND DRUMLIN_TESTS)
  add_executable(drumlin_response response.cpp)
  drumlin_configure(drumlin_response)
  set_target_properties(drumlin_response PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(drumlin_response PRIVATE test_desktop)

  add_executable(drumlin_soak soak.cpp)
  drumlin_configure(drumlin_soak)
  set_target_properties(drumlin_soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(drumlin_soak PRIVATE test_desktop)
endif()
