find_package(meshoptimizer REQUIRED)

viewer_part(models flock.cpp model_painter.cpp models.cpp squares.cpp versions.cpp)
target_link_libraries(viewer_models PUBLIC viewer_outdoors PRIVATE meshoptimizer::meshoptimizer)
