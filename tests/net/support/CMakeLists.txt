# Servers and a faulty network on loopback. Include its headers as "net/support/NAME.hpp".
find_package(Threads REQUIRED)
add_library(hitchless_test_network STATIC
    fault_proxy.cpp listener.cpp scripted_server.cpp seen_request.cpp)
hitchless_enable_warnings(hitchless_test_network)
target_compile_features(hitchless_test_network PUBLIC cxx_std_20)
target_include_directories(hitchless_test_network PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(hitchless_test_network PUBLIC Threads::Threads)
