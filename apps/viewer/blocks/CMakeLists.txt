viewer_part(blocks
  arena.cpp column_maps.cpp horizon.cpp loader.cpp painter.cpp palette.cpp picture.cpp piece.cpp plan.cpp shot.cpp
  terrain.cpp)
target_link_libraries(viewer_blocks PUBLIC viewer_gl PRIVATE viewer_mesh)
