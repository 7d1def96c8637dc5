drumlin_test(c bad_values_test.cpp csharp_test.cpp meshes_test.cpp pointers_test.cpp saves_test.cpp
  streaming_test.cpp threads_test.cpp values_test.cpp)
target_compile_definitions(test_c PRIVATE DRUMLIN_C_LIBRARY="$<TARGET_FILE:drumlin_c>"
  DRUMLIN_COMPILER="${CMAKE_CXX_COMPILER}" DRUMLIN_NM="${CMAKE_NM}")
target_link_libraries(test_c PRIVATE drumlin::c cli_harness)

# It replaces operator new, so it is a program of its own.
add_executable(c_without_memory without_memory.cpp)
drumlin_configure(c_without_memory)
target_link_libraries(c_without_memory PRIVATE drumlin::c)
add_test(NAME CMemory.RunningOutIsAnError COMMAND c_without_memory)
