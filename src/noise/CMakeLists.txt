drumlin_layer(noise classic.cpp grids.cpp noise.cpp points.cpp random.cpp)
drumlin_use_simd(drumlin_noise)
target_link_libraries(drumlin_noise PUBLIC drumlin_base)
