if(NOT HITCHLESS_BUILD_LOADERS)
    return()
endif()

hitchless_add_tests(net_remote LABEL net
    SOURCES cache_test.cpp loose_test.cpp pack_test.cpp
    LIBRARIES hitchless::loaders hitchless::net hitchless_nginx hitchless_test_network)
target_include_directories(net_remote_tests PRIVATE
    ${PROJECT_SOURCE_DIR}/core/src ${PROJECT_SOURCE_DIR}/net/src)
target_compile_definitions(net_remote_tests PRIVATE
    HITCHLESS_GOLDEN_CACHE_FILE="${CMAKE_CURRENT_SOURCE_DIR}/version_1.hlcache")
