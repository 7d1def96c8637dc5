drumlin_test(threads threads_test.cpp ../engine/support.cpp ../erosion/worlds.cpp)

if(NOT DRUMLIN_SANITIZE)
  return()
endif()
add_executable(planted planted.cpp)
drumlin_configure(planted)
target_include_directories(planted PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(planted PRIVATE drumlin_base)

# Each must be reported. The reports go to CTest, and not among the real ones.
function(expect_report fault report)
  add_test(NAME Planted.${fault} COMMAND planted ${fault})
  set_tests_properties(Planted.${fault} PROPERTIES PASS_REGULAR_EXPRESSION ${report} ENVIRONMENT_MODIFICATION
    "ASAN_OPTIONS=string_append::log_path=stderr;UBSAN_OPTIONS=string_append::log_path=stderr;\
TSAN_OPTIONS=string_append::log_path=stderr")
endfunction()
if(DRUMLIN_SANITIZE STREQUAL thread)
  expect_report(RaceInALoop "data race [^ ]*planted.cpp")
  expect_report(RaceInAPipeline "data race [^ ]*planted.cpp")
else()
  expect_report(Overrun heap-buffer-overflow)
  expect_report(Leak "detected memory leaks")
  expect_report(Overflow "signed integer overflow")
  expect_report(WildCast "outside the range of representable values")
endif()
