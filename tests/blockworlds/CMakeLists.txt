find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)

drumlin_test(blockworlds exports_test.cpp readers.cpp vox_reader_test.cpp)
target_link_libraries(test_blockworlds PRIVATE cli_harness SQLite::SQLite3 ZLIB::ZLIB drumlin::zstd)
