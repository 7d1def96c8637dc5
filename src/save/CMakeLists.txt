find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
# Not every packaging of these has a CMake file.
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

drumlin_layer(save build.cpp database.cpp file.cpp identity.cpp named_chunk.cpp save.cpp stored_world.cpp tables.cpp
  unpack.cpp)
target_include_directories(drumlin_save SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(drumlin_save
  PUBLIC drumlin_voxel
  PRIVATE drumlin_assets SQLite::SQLite3 TBB::tbb Threads::Threads ${ZSTD_LIBRARY} ${XXHASH_LIBRARY})
