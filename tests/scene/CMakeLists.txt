find_package(TinyGLTF REQUIRED)

drumlin_test(scene glb_file.cpp glb_test.cpp ../engine/support.cpp)
target_link_libraries(test_scene PRIVATE TinyGLTF::TinyGLTF)

if(DRUMLIN_VIEWER)
  drumlin_test(models models_test.cpp ../engine/support.cpp)
  target_link_libraries(test_models PRIVATE viewer_render viewer_models)
endif()
