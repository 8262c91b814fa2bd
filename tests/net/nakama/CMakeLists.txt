find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

# The tests of faults, which both programs run.
add_library(net_nakama_faults OBJECT faults.cpp nakama_world.cpp)
hitchless_enable_warnings(net_nakama_faults)
hitchless_compile_as_test(net_nakama_faults)
target_include_directories(net_nakama_faults PUBLIC
    ${PROJECT_SOURCE_DIR}/core/src ${PROJECT_SOURCE_DIR}/net/src)
target_link_libraries(net_nakama_faults PUBLIC
    hitchless::net hitchless_test_network hitchless_test_support nlohmann_json::nlohmann_json)

hitchless_add_tests(net_nakama LABEL net
    SOURCES client_test.cpp model_server.cpp recordings_test.cpp
    LIBRARIES net_nakama_faults OpenSSL::Crypto)
target_compile_definitions(net_nakama_tests PRIVATE
    HITCHLESS_GOLDEN_OBJECTS="${CMAKE_CURRENT_SOURCE_DIR}/version_1.txt")

hitchless_add_tests(net_nakama_live LABEL nakama
    SOURCES live_server.cpp live_test.cpp
    LIBRARIES hitchless_kill_workload net_conformance net_nakama_faults)
