hitchless_add_tests(image SOURCES image_test.cpp LIBRARIES hitchless::loaders)
