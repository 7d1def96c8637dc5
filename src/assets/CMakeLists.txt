drumlin_layer(assets files.cpp)
target_link_libraries(drumlin_assets PUBLIC drumlin_recipe)
