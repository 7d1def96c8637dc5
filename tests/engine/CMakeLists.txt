drumlin_test(engine classic_noise_test.cpp support.cpp)
