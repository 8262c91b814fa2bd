hitchless_add_tests(core SOURCES error_test.cpp)
