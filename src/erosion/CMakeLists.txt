drumlin_layer(erosion
  bounds.cpp erode.cpp lake.cpp model.cpp network.cpp nodes.cpp patch.cpp raster.cpp refine.cpp relief.cpp shade.cpp
  solve.cpp source.cpp sweep.cpp terrain.cpp trace.cpp view.cpp)
drumlin_use_simd(drumlin_erosion)
target_link_libraries(drumlin_erosion PUBLIC drumlin_field)
