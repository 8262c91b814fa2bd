find_package(nlohmann_json REQUIRED)

# Built as a game without exceptions or RTTI would build it. The tests parse only through this, so
# that no copy of the parser that may throw is linked in its place.
add_library(json_without_exceptions OBJECT parse_json.cpp)
hitchless_enable_warnings(json_without_exceptions)
target_link_libraries(json_without_exceptions PUBLIC hitchless::loaders nlohmann_json::nlohmann_json)
if(NOT MSVC)
    target_compile_options(json_without_exceptions PRIVATE -fno-exceptions -fno-rtti -Og)
endif()

hitchless_add_tests(data SOURCES data_test.cpp LIBRARIES json_without_exceptions)
