# The built-in recipes are compiled in, as raw strings.
file(GLOB recipes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/recipes/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipes})
set(names "")
foreach(recipe IN LISTS recipes)
  get_filename_component(name ${recipe} NAME_WLE)
  list(APPEND names ${name})
endforeach()
list(SORT names)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${PROJECT_SOURCE_DIR}/recipes/${name}.toml text)
  string(APPEND entries "entry(\"${name}\", R\"recipe(${text})recipe\"),\n")
endforeach()
file(CONFIGURE OUTPUT built_in_recipes.inc CONTENT "@entries@" @ONLY)

drumlin_layer(recipe
  biomes.cpp block_table.cpp built_in.cpp cover.cpp document.cpp functions.cpp ground.cpp image_function.cpp
  library.cpp lists.cpp order.cpp own_structure.cpp params.cpp props.cpp
  reader.cpp recipe.cpp resolve.cpp rivers.cpp scatter_table.cpp toml_file.cpp world_table.cpp)
target_include_directories(drumlin_recipe PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(drumlin_recipe PUBLIC drumlin_erosion drumlin_structure PRIVATE tomlplusplus::tomlplusplus)
