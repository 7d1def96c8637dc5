drumlin_test(engine
  classic_noise_test.cpp compiler_test.cpp docs_test.cpp errors_test.cpp language_test.cpp maths_test.cpp
  noise_grid_test.cpp noise_test.cpp properties_test.cpp random_recipe.cpp recipe_test.cpp support.cpp warp_test.cpp
  loading_test.cpp world_test.cpp)
