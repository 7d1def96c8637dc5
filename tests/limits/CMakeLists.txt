# A program of its own, since it replaces the allocator. So do the sanitizers.
if(NOT DRUMLIN_SANITIZE)
  drumlin_core_test_program(limits library_test.cpp memory_test.cpp rationing.cpp starved_streamer_test.cpp)
  gtest_discover_tests(test_limits)
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
# The sanitizers reserve far more address space than the cap allows.
add_test(NAME Limits.TheProgramRefusesWhatIsJustPastEach
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/program_test.py $<TARGET_FILE:drumlin>
    $<$<BOOL:${DRUMLIN_SANITIZE}>:--no-cap> COMMAND_EXPAND_LISTS)
