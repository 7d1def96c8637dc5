# The engines' scripts are compiled in, as raw strings.
set(scripts engines/scripts/build_terrain.gd engines/scripts/BuildDrumlinTerrain.cs engines/scripts/import_scenery.py)
set(variables godot_script unity_script unreal_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script variable IN ZIP_LISTS scripts variables)
  file(READ ${script} ${variable})
endforeach()
configure_file(engines/scripts.cpp.in scripts.cpp @ONLY)

drumlin_layer(export
  ${CMAKE_CURRENT_BINARY_DIR}/scripts.cpp
  bake/bake.cpp
  bake/tiling.cpp
  blocks/block_kernels.cpp
  blocks/format_luanti.cpp
  blocks/format_schem.cpp
  blocks/format_vox.cpp
  blocks/luanti_light.cpp
  blocks/luanti_map.cpp
  blocks/names.cpp
  blocks/places.cpp
  blocks/source.cpp
  deflater.cpp
  engines/obj.cpp
  engines/scenery.cpp
  engines/terrain3d.cpp
  engines/unity.cpp
  engines/unreal.cpp
  engines/water.cpp
  export.cpp
  exr_writer.cpp
  file_set.cpp
  format_blocks.cpp
  format_csv.cpp
  format_f32.cpp
  format_map.cpp
  format_normals.cpp
  format_npy.cpp
  format_png.cpp
  format_points.cpp
  format_r16.cpp
  format_rivers.cpp
  format_tiff.cpp
  format_tiles.cpp
  height_scale.cpp
  image.cpp
  instances.cpp
  kernels.cpp
  map_painter.cpp
  output.cpp
  pass.cpp
  png_writer.cpp
  recipe_text.cpp
  region.cpp
  replacing.cpp
  scene/block_scene.cpp
  scene/cube_chunks.cpp
  scene/cube_mesh.cpp
  scene/format_glb.cpp
  scene/geometry.cpp
  scene/glb.cpp
  scene/land_mesh.cpp
  scene/land_paint.cpp
  scene/land_plan.cpp
  scene/land_relief.cpp
  scene/land_scene.cpp
  scene/model_meshes.cpp
  scene/paint_kernel.cpp
  scene/placements.cpp
  scene/skins.cpp
  scene/spool.cpp
  scene/triangulation.cpp
  sequence.cpp
  sheet.cpp
  sidecar.cpp
  sizes.cpp
  table/table.cpp
  table/numbers.cpp
  table/records.cpp
  tiled/format_tmx.cpp
  tiled/markup.cpp
  tiled/slice.cpp
  tiled/tmx.cpp)
# These run once, and optimising their libraries' templates would only slow the build.
set_source_files_properties(recipe_text.cpp sidecar.cpp PROPERTIES COMPILE_OPTIONS -O0)
drumlin_use_simd(drumlin_export)
target_compile_definitions(drumlin_export PRIVATE DRUMLIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(drumlin_export
  PUBLIC drumlin_world drumlin_voxel
  PRIVATE drumlin_mesh drumlin_picture drumlin_platform drumlin_save
    drumlin::isal drumlin::zstd meshoptimizer::meshoptimizer pugixml::pugixml SQLite::SQLite3 ZLIB::ZLIB
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> tomlplusplus::tomlplusplus)
