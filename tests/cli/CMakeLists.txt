find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)

drumlin_test(cli blocks_test.cpp commands_test.cpp cover_test.cpp export_test.cpp harness.cpp map_test.cpp
  points_test.cpp safety_test.cpp sample_test.cpp tiles_test.cpp)
target_link_libraries(test_cli PRIVATE PNG::PNG nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE DRUMLIN_PROGRAM="$<TARGET_FILE:drumlin>")
add_dependencies(test_cli drumlin)
