find_package(pugixml REQUIRED)

drumlin_test(tiled autotile_test.cpp tmx_test.cpp tsx_test.cpp)
target_link_libraries(test_tiled PRIVATE cli_harness pugixml::pugixml)
