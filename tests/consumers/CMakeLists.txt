# Other people's programs read our files. CTest leaves these out: run `./test --consumers`.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

drumlin_test_program(consumers ${sources})
target_link_libraries(test_consumers PRIVATE cli_harness engine_support)
target_compile_definitions(test_consumers PRIVATE DRUMLIN_NODE_MODULES="${CMAKE_CURRENT_BINARY_DIR}/node_modules")

configure_file(package.json package.json COPYONLY)
add_custom_target(consumer_packages COMMAND npm install --no-package-lock --ignore-scripts --no-audit --no-fund)
