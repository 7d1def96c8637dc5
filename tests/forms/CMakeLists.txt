drumlin_test(forms mesh_test.cpp odd_cells_test.cpp sources_test.cpp streamer_test.cpp ../engine/support.cpp)
