add_library(test_desktop STATIC desktop.cpp)
drumlin_configure(test_desktop)
target_compile_options(test_desktop PRIVATE -O1)
target_include_directories(test_desktop PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test_desktop PRIVATE DRUMLIN_PROGRAM="$<TARGET_FILE:drumlin>")
target_link_libraries(test_desktop PUBLIC drumlin::drumlin fmt::fmt)
add_dependencies(test_desktop drumlin)

drumlin_test(player player_test.cpp ../engine/support.cpp)
target_link_libraries(test_player PRIVATE viewer_player)

drumlin_test(viewer map_test.cpp session_test.cpp voxel_window_test.cpp window_test.cpp)
target_link_libraries(test_viewer PRIVATE cli_harness test_desktop viewer_map viewer_render viewer_session)
