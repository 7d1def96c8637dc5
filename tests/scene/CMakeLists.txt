drumlin_test(scene glb_file.cpp glb_test.cpp ../engine/support.cpp)
target_link_libraries(test_scene PRIVATE drumlin::tinygltf)

if(DRUMLIN_VIEWER)
  drumlin_test(models models_test.cpp ../engine/support.cpp)
  target_link_libraries(test_models PRIVATE viewer_render viewer_models)
endif()
