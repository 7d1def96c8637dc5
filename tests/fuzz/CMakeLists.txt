add_library(fuzz_targets STATIC points.cpp recipes.cpp saves.cpp target.cpp vox.cpp
  ../engine/random_recipe.cpp ../engine/support.cpp)
drumlin_configure(fuzz_targets)
target_compile_options(fuzz_targets PRIVATE -O1)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(fuzz_targets PRIVATE DRUMLIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PUBLIC drumlin::drumlin fmt::fmt PRIVATE drumlin::xxhash drumlin::zstd)

drumlin_test(fuzz fuzz_test.cpp)
target_link_libraries(test_fuzz PRIVATE fuzz_targets)

# Without libFuzzer it cannot be linked, but is still compiled.
if(DRUMLIN_SANITIZE STREQUAL address)
  add_executable(fuzzer fuzzer.cpp)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzzer OBJECT fuzzer.cpp)
endif()
drumlin_configure(fuzzer)
target_compile_options(fuzzer PRIVATE -O1)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
