drumlin_layer(voxel body.cpp chunk.cpp edits.cpp mesh_kernel.cpp mesher.cpp packing.cpp panels.cpp ray.cpp
  space.cpp voxel_world.cpp)
drumlin_use_simd(drumlin_voxel)
target_link_libraries(drumlin_voxel PUBLIC drumlin_world)
