drumlin_layer(stream columns.cpp layout.cpp ledger.cpp pages.cpp rings.cpp streamer.cpp)
target_link_libraries(drumlin_stream PUBLIC drumlin_mesh drumlin_voxel PRIVATE Threads::Threads)
