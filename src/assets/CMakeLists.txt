drumlin_layer(assets
  bitmap.cpp
  files.cpp
  model.cpp
  model_gltf.cpp
  model_obj.cpp
  pixels.cpp
  raster.cpp
  raster_holes.cpp
  raster_raw.cpp
  raster_sidecar.cpp
  raster_tiff.cpp
  tileset.cpp
  tiff_file.cpp
  tiff_geo.cpp
  vox.cpp)
# It runs once, and optimising its library's templates would only slow the build.
set_source_files_properties(raster_sidecar.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(drumlin_assets
  PUBLIC drumlin_recipe
  PRIVATE PNG::PNG drumlin::stb TIFF::TIFF TinyGLTF::TinyGLTF $<BUILD_INTERFACE:glm::glm> meshoptimizer::meshoptimizer
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml tinyobjloader::tinyobjloader)
