drumlin_test(render block_parts_test.cpp blocks_test.cpp camera_test.cpp numbers_test.cpp pictures_test.cpp
  scene_test.cpp ../engine/support.cpp)
target_link_libraries(test_render PRIVATE viewer_render viewer_mesh viewer_blocks)
