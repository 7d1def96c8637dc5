find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)

drumlin_test(imports images_test.cpp models_test.cpp poles_test.cpp ../engine/support.cpp)
target_link_libraries(test_imports PRIVATE PNG::PNG TIFF::TIFF)
