drumlin_layer(world field.cpp world.cpp)
target_link_libraries(drumlin_world PUBLIC drumlin_recipe)
