hitchless_find_headers(Stb stb_image.h stb)

target_sources(hitchless_loaders PRIVATE
    src/image/image.cpp
    src/image/stb_decoder.cpp)
target_link_libraries(hitchless_loaders PRIVATE $<BUILD_INTERFACE:Stb::Stb>)
