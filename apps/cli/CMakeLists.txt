find_package(CLI11 REQUIRED)

add_executable(drumlin
  arguments.cpp
  check.cpp
  check_cover.cpp
  export.cpp
  list.cpp
  main.cpp
  new.cpp
  sample.cpp
  seeds.cpp
  terminal.cpp)
drumlin_configure(drumlin)
set_target_properties(drumlin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(drumlin PRIVATE DRUMLIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(drumlin PRIVATE drumlin::drumlin CLI11::CLI11 fmt::fmt)
# It runs once, and optimising CLI11's templates would only slow the build.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS drumlin)
