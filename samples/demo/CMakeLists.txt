hitchless_add_program(hitchless_demo SOURCES content.cpp frame_loop.cpp main.cpp
                      LIBRARIES hitchless::loaders Stb::Stb)

# Generating the full content takes too long under the sanitizers.
if(CMAKE_BUILD_TYPE STREQUAL Release)
    add_test(NAME Sample.demo COMMAND hitchless_demo)
    set_tests_properties(Sample.demo PROPERTIES LABELS samples)
endif()
