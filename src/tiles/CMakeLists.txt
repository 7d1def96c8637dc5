drumlin_layer(tiles clipped_grid.cpp quadtree.cpp tile_map.cpp)
target_link_libraries(drumlin_tiles PUBLIC drumlin_world)
