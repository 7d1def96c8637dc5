drumlin_test(erosion
  cache_test.cpp detail_test.cpp land_test.cpp language_test.cpp purity_test.cpp rivers_test.cpp worlds.cpp ../engine/support.cpp)
