drumlin_layer(mesh height_mesher.cpp plant_models.cpp sheet.cpp sheet_kernels.cpp triangles.cpp vec3.cpp)
drumlin_use_simd(drumlin_mesh)
target_link_libraries(drumlin_mesh PUBLIC drumlin_tiles)
