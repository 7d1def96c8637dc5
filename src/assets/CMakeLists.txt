find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(tinyobjloader REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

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
  PRIVATE PNG::PNG PkgConfig::stb TIFF::TIFF TinyGLTF::TinyGLTF glm::glm meshoptimizer::meshoptimizer
    nlohmann_json::nlohmann_json pugixml::pugixml tinyobjloader::tinyobjloader)
