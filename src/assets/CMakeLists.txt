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
  PRIVATE PNG::PNG drumlin::stb TIFF::TIFF drumlin::tinygltf $<BUILD_INTERFACE:glm::glm> meshoptimizer::meshoptimizer
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml tinyobjloader::tinyobjloader)

# vcpkg has only the headers of these two.
function(compile_header_only library text)
  if(NOT DRUMLIN_${library}_LIBRARY)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${library}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "${text}")
    target_sources(drumlin_assets PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endfunction()
compile_header_only(stb [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
compile_header_only(tinygltf [[
#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
]])
