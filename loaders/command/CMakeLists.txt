find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

hitchless_add_program(hitchless_command
    SOURCES
        check.cpp
        kinds.cpp
        list.cpp
        main.cpp
        output.cpp
        pack.cpp
    LIBRARIES hitchless::loaders CLI11::CLI11 nlohmann_json::nlohmann_json LibDeflate::LibDeflate)
set_target_properties(hitchless_command PROPERTIES
    OUTPUT_NAME hitchless
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
hitchless_find_libraries_at(hitchless_command ../${CMAKE_INSTALL_LIBDIR})
target_include_directories(hitchless_command PRIVATE
    ${PROJECT_SOURCE_DIR}/core/src ${PROJECT_SOURCE_DIR}/loaders/src)
target_compile_definitions(hitchless_command PRIVATE HITCHLESS_VERSION="${PROJECT_VERSION}")
