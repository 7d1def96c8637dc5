# It needs the core alone, so that `./test --cross` can build it for other compilers and processors.
drumlin_core_test_program(pinned functions_test.cpp fused_test.cpp plants_test.cpp worlds_test.cpp)
drumlin_use_simd(test_pinned)
gtest_discover_tests(test_pinned DISCOVERY_TIMEOUT 60)
