find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)

# viewer_part(NAME SOURCES...) makes the library viewer_NAME, which sees only Drumlin's public headers.
function(viewer_part name)
  add_library(viewer_${name} STATIC ${ARGN})
  drumlin_configure(viewer_${name})
  target_include_directories(viewer_${name} PUBLIC ${PROJECT_SOURCE_DIR}/apps/viewer)
  target_link_libraries(viewer_${name} PUBLIC drumlin::drumlin fmt::fmt)
endfunction()

# Each part may include only scene/ and the parts before it.

add_subdirectory(gl)
add_subdirectory(map)
add_subdirectory(models)
add_subdirectory(outdoors)
add_subdirectory(mesh)
add_subdirectory(blocks)
add_subdirectory(session)
add_subdirectory(player)
add_subdirectory(voxel)
viewer_part(scenes scenes.cpp)
target_link_libraries(viewer_scenes PRIVATE viewer_map viewer_mesh viewer_voxel)
viewer_part(render render.cpp)
target_link_libraries(viewer_render PUBLIC viewer_scenes viewer_gl)
add_subdirectory(ui)
