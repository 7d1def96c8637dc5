drumlin_layer(field
  blend.cpp call.cpp circuit.cpp columns.cpp conditions.cpp curve.cpp detail.cpp estimate.cpp evaluate.cpp graph.cpp image.cpp interval.cpp kernels.cpp
  lower.cpp mask_kernels.cpp masks.cpp maths_functions.cpp
  noise_functions.cpp parser.cpp path.cpp place_functions.cpp program.cpp runner.cpp script.cpp tape.cpp
  top_surface.cpp value.cpp walk.cpp)
drumlin_use_simd(drumlin_field)
target_link_libraries(drumlin_field PUBLIC drumlin_noise)
