find_package(SQLite3 REQUIRED)

add_executable(save_writer writer.cpp)
drumlin_configure(save_writer)
target_link_libraries(save_writer PRIVATE drumlin::drumlin)

drumlin_test(save commands_test.cpp forged_test.cpp safety_test.cpp save_test.cpp)
target_compile_definitions(test_save PRIVATE DRUMLIN_SAVE_WRITER="$<TARGET_FILE:save_writer>")
target_link_libraries(test_save PRIVATE cli_harness SQLite::SQLite3)
add_dependencies(test_save save_writer)
if(DRUMLIN_VIEWER)
  target_sources(test_save PRIVATE keeping_test.cpp window_test.cpp)
  target_link_libraries(test_save PRIVATE test_desktop viewer_session)
endif()
