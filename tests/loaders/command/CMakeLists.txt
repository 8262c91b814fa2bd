find_package(nlohmann_json REQUIRED)
hitchless_add_tests(command SOURCES check_test.cpp pack_test.cpp
                    LIBRARIES hitchless::loaders nlohmann_json::nlohmann_json)
add_dependencies(command_tests hitchless_command)
target_compile_definitions(command_tests PRIVATE HITCHLESS_COMMAND="$<TARGET_FILE:hitchless_command>")
