viewer_part(map camera.cpp legend.cpp map_scene.cpp page_painter.cpp pages.cpp relief_styles.cpp tile_pages.cpp)
target_link_libraries(viewer_map PUBLIC viewer_gl)
