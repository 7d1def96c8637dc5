drumlin_layer(picture
  art/canvas.cpp art/ground.cpp art/outline.cpp art/paint.cpp art/side.cpp art/sprites.cpp art/trim.cpp
  block_patterns.cpp block_textures.cpp brush.cpp canopy.cpp crown.cpp font.cpp map.cpp palette.cpp plane.cpp shade.cpp
  style.cpp)
drumlin_use_simd(drumlin_picture)
target_link_libraries(drumlin_picture PUBLIC drumlin_world drumlin_tiles PRIVATE drumlin_base)
