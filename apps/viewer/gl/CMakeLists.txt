find_package(glm REQUIRED)

# Every view's shaders are compiled in, as raw strings under their file names.
get_filename_component(viewer ${CMAKE_CURRENT_SOURCE_DIR} DIRECTORY)
file(GLOB shaders CONFIGURE_DEPENDS ${viewer}/*/shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(entries "")
foreach(shader IN LISTS shaders)
  get_filename_component(name ${shader} NAME)
  file(READ ${shader} text)
  string(APPEND entries "{\"${name}\", R\"shader(${text})shader\"},\n")
endforeach()
file(CONFIGURE OUTPUT shader_files.inc CONTENT "@entries@" @ONLY)

viewer_part(gl context.cpp objects.cpp program.cpp shader_text.cpp)
target_include_directories(viewer_gl PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(viewer_gl PUBLIC PkgConfig::epoxy glm::glm)
