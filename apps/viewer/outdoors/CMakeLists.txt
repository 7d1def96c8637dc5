viewer_part(outdoors canvas.cpp frame_block.cpp outdoors.cpp patterns.cpp programs.cpp shadows.cpp)
target_link_libraries(viewer_outdoors PUBLIC viewer_gl)
