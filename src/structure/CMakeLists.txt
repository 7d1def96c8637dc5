drumlin_layer(structure shapes.cpp sketch.cpp stock.cpp)
target_link_libraries(drumlin_structure PUBLIC drumlin_base)
