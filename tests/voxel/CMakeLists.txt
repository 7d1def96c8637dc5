drumlin_test(voxel chunk_test.cpp collision_test.cpp edits_test.cpp mesh_test.cpp ../engine/support.cpp)
