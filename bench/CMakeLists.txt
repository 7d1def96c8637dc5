find_package(benchmark REQUIRED)

# drumlin_benchmark(NAME SOURCES... LINK LIBRARIES...) makes the program drumlin_NAME.
function(drumlin_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" LINK)
  add_executable(drumlin_${name} ${_UNPARSED_ARGUMENTS})
  drumlin_configure(drumlin_${name})
  set_target_properties(drumlin_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(drumlin_${name} PRIVATE ${_LINK})
endfunction()

drumlin_benchmark(bench
  continent.cpp erosion.cpp exports.cpp forms.cpp imports.cpp main.cpp mesher_peer.cpp noise.cpp peer.cpp race.cpp
  recipes.cpp saves.cpp scaling.cpp scatter.cpp survey.cpp voxels.cpp
  LINK drumlin::drumlin benchmark::benchmark fmt::fmt ${CMAKE_DL_LIBS})
set_target_properties(drumlin_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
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
  drumlin_benchmark(flight flight.cpp LINK viewer_render viewer_mesh)
  drumlin_benchmark(blocks blocks.cpp LINK viewer_blocks)
endif()
if(DRUMLIN_VIEWER AND DRUMLIN_TESTS)
  drumlin_benchmark(response response.cpp LINK test_desktop)
  drumlin_benchmark(soak soak.cpp LINK test_desktop)
endif()
