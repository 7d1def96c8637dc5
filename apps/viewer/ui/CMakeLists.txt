viewer_part(ui
  app.cpp block_icons.cpp controls.cpp edits_dialog.cpp export_dialog.cpp guides.cpp map_overlays.cpp messages.cpp
  panel.cpp param_rows.cpp play_overlays.cpp report.cpp save_dialog.cpp saves_panel.cpp screenshots.cpp stage.cpp
  theme.cpp voxel_settings.cpp widgets.cpp window.cpp)
target_link_libraries(viewer_ui
  PUBLIC viewer_session
  PRIVATE viewer_scenes viewer_gl viewer_outdoors drumlin_platform glfw imgui::imgui)
target_compile_definitions(viewer_ui PRIVATE GLFW_INCLUDE_NONE)
# It only lays out a few widgets for each frame, and optimising that would slow the build for nothing.
target_compile_options(viewer_ui PRIVATE $<$<CONFIG:Release>:-O1>)
