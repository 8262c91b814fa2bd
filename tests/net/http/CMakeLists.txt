find_package(OpenSSL REQUIRED COMPONENTS Crypto)
hitchless_add_tests(net_http LABEL net
    SOURCES connections_test.cpp downloads_test.cpp lifetime_test.cpp profiling_test.cpp
            recovery_test.cpp requests_test.cpp
    LIBRARIES hitchless::net hitchless_nginx hitchless_test_network OpenSSL::Crypto)
target_include_directories(net_http_tests PRIVATE
    ${PROJECT_SOURCE_DIR}/net/src ${PROJECT_SOURCE_DIR}/core/src)
target_compile_definitions(net_http_tests PRIVATE
    HITCHLESS_GOLDEN_RECORD="${CMAKE_CURRENT_SOURCE_DIR}/golden/version1.part-info")
