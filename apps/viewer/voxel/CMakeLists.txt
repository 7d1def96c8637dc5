viewer_part(voxel voxel_scene.cpp)
target_link_libraries(viewer_voxel PRIVATE viewer_blocks viewer_player)
