drumlin_layer(base error.cpp grid.cpp seed.cpp simd.cpp srgb.cpp text.cpp)
drumlin_use_simd(drumlin_base)
target_link_libraries(drumlin_base PUBLIC TBB::tbb)
