find_package(LibDeflate REQUIRED)
find_package(hwy REQUIRED)
find_package(JPEG REQUIRED)
hitchless_find_headers(Stb stb_image.h stb)

target_sources(hitchless_loaders PRIVATE
    src/image/decode_image.cpp
    src/image/decoding.cpp
    src/image/gif.cpp
    src/image/image.cpp
    src/image/jpeg.cpp
    src/image/png/chunks.cpp
    src/image/png/expander.cpp
    src/image/png/inflate.cpp
    src/image/png/png.cpp
    src/image/png/unfilterer.cpp
    src/image/png/vector_kernels.cpp
    src/image/pnm.cpp
    src/image/psd.cpp
    src/image/stb/bmp.cpp
    src/image/stb/hdr.cpp
    src/image/stb/stb.cpp
    src/image/stb/tga.cpp)
target_link_libraries(hitchless_loaders PRIVATE
    LibDeflate::LibDeflate hwy::hwy JPEG::JPEG $<BUILD_INTERFACE:Stb::Stb>)
