find_package(Threads REQUIRED)
find_package(tl-expected REQUIRED)
hitchless_find_headers(Asio asio.hpp)

hitchless_add_module(core
    src/error.cpp
    src/memory/buffer.cpp)
target_link_libraries(hitchless_core
    PUBLIC tl::expected Threads::Threads
    PRIVATE $<BUILD_INTERFACE:Asio::Asio>)
