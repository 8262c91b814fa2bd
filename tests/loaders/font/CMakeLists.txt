hitchless_add_tests(font SOURCES damage_test.cpp font_test.cpp LIBRARIES hitchless::loaders)
