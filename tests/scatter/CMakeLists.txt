drumlin_test(scatter placement_test.cpp rules_test.cpp structures_test.cpp worlds.cpp ../engine/support.cpp)
