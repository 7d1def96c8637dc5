viewer_part(mesh
  camera.cpp
  clearing.cpp
  design.cpp
  ground_maps.cpp
  land.cpp
  loader.cpp
  mesh_scene.cpp
  painter.cpp
  patch.cpp
  shot.cpp
  viewpoint.cpp)
target_link_libraries(viewer_mesh PUBLIC viewer_outdoors viewer_models)
