find_package(benchmark REQUIRED)

add_executable(drumlin_bench exports.cpp forms.cpp main.cpp mesher_peer.cpp noise.cpp peer.cpp race.cpp recipes.cpp scatter.cpp voxels.cpp)
drumlin_configure(drumlin_bench)
set_target_properties(drumlin_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(drumlin_bench PRIVATE drumlin::drumlin benchmark::benchmark fmt::fmt ${CMAKE_DL_LIBS})

if(DRUMLIN_VIEWER)
  add_executable(drumlin_flight flight.cpp)
  drumlin_configure(drumlin_flight)
  set_target_properties(drumlin_flight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(drumlin_flight PRIVATE viewer_render viewer_mesh)
endif()
