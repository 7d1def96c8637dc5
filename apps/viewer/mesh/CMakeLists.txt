viewer_part(mesh
  camera.cpp
  canvas.cpp
  design.cpp
  frame_block.cpp
  ground_maps.cpp
  land.cpp
  loader.cpp
  mesh_scene.cpp
  painter.cpp
  patch.cpp
  patterns.cpp
  programs.cpp
  shadows.cpp
  viewpoint.cpp)
target_link_libraries(viewer_mesh PUBLIC viewer_gl)
