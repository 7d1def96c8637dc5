drumlin_test(scatter
  classic_recipes_test.cpp extremes_test.cpp placement_test.cpp rules_test.cpp structures_test.cpp worlds.cpp ../engine/support.cpp)
