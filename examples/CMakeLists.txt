add_executable(heights heights.cpp)
drumlin_configure(heights)
target_link_libraries(heights PRIVATE drumlin::core)
add_test(NAME Examples.HeightsInCpp COMMAND heights)
set_tests_properties(Examples.HeightsInCpp PROPERTIES PASS_REGULAR_EXPRESSION "@.*The highest point is [1-9][0-9][0-9] m")

if(DRUMLIN_C)
  add_executable(stream_chunks stream_chunks.c)
  set_target_properties(stream_chunks PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_compile_options(stream_chunks PRIVATE
    $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-Wall -Wextra -Wpedantic $<$<BOOL:${DRUMLIN_WERROR}>:-Werror>>)
  target_link_libraries(stream_chunks PRIVATE drumlin::c)
  add_test(NAME Examples.StreamingChunksInC COMMAND stream_chunks)
  set_tests_properties(Examples.StreamingChunksInC PROPERTIES FAIL_REGULAR_EXPRESSION "error"
    PASS_REGULAR_EXPRESSION "[1-9][0-9]+ chunks came, with [1-9][0-9]+ triangles, and [1-9][0-9]* went\n$")
endif()
