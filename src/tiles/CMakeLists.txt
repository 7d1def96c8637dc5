drumlin_layer(tiles autotiler.cpp clipped_grid.cpp planter.cpp quadtree.cpp stacks.cpp tile_map.cpp trim.cpp wang.cpp)
target_link_libraries(drumlin_tiles PUBLIC drumlin_world)
