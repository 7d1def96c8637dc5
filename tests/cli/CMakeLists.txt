find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(cli_harness STATIC harness.cpp)
drumlin_configure(cli_harness)
target_compile_options(cli_harness PRIVATE -O1)
target_include_directories(cli_harness PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(cli_harness PUBLIC DRUMLIN_PROGRAM="$<TARGET_FILE:drumlin>")
target_link_libraries(cli_harness PUBLIC drumlin::drumlin fmt::fmt GTest::gmock PNG::PNG nlohmann_json::nlohmann_json)
add_dependencies(cli_harness drumlin)

drumlin_test(cli blocks_test.cpp built_in_test.cpp commands_test.cpp cover_test.cpp export_test.cpp map_test.cpp
  new_test.cpp points_test.cpp rivers_test.cpp safety_test.cpp sample_test.cpp tiles_test.cpp)
target_link_libraries(test_cli PRIVATE cli_harness)
