drumlin_layer(structure chicken.cpp imported.cpp modelling.cpp shapes.cpp sketch.cpp stock.cpp)
target_link_libraries(drumlin_structure PUBLIC drumlin_base)
