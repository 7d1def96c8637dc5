drumlin_layer(save build.cpp database.cpp file.cpp identity.cpp named_chunk.cpp recipe_file.cpp save.cpp
  stored_world.cpp tables.cpp)
target_link_libraries(drumlin_save
  PUBLIC drumlin_voxel
  PRIVATE drumlin_assets drumlin_platform SQLite::SQLite3 TBB::tbb Threads::Threads drumlin::zstd drumlin::xxhash)
