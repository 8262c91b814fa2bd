hitchless_add_tests(simulation SOURCES simulation_test.cpp
                    LIBRARIES hitchless::loaders hitchless::net hitchless_test_network)
target_include_directories(simulation_tests PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
