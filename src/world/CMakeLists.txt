drumlin_layer(world
  block_maker.cpp blocks.cpp errors.cpp field.cpp footprint.cpp shaft.cpp slab_kernels.cpp neighbourly.cpp rivers.cpp spawn.cpp stamp.cpp surface.cpp world.cpp
  scatter.cpp scatter_ground.cpp scatter_sites.cpp scatterer.cpp)
drumlin_use_simd(drumlin_world)
target_link_libraries(drumlin_world PUBLIC drumlin_recipe)
