drumlin_test(world biomes_test.cpp blocks_test.cpp conditions_test.cpp lists_test.cpp overworld_test.cpp ../engine/support.cpp)
