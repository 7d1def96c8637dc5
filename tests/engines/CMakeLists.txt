find_package(tinyexr REQUIRED)

# Godot reads OpenEXR with this same library.
add_library(engine_support STATIC lopsided.cpp)
drumlin_configure(engine_support)
target_compile_options(engine_support PRIVATE -O1)
target_include_directories(engine_support PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(engine_support PUBLIC cli_harness PRIVATE tinyexr::tinyexr)

drumlin_test(engines bake_test.cpp engines_test.cpp)
target_link_libraries(test_engines PRIVATE engine_support)
