find_package(LibZstd REQUIRED)

target_sources(hitchless_loaders PRIVATE
    src/texture/dds.cpp
    src/texture/dds_format.cpp
    src/texture/ktx2.cpp
    src/texture/mipmap_kernels.cpp
    src/texture/mipmaps.cpp
    src/texture/pixel_format.cpp
    src/texture/reading.cpp
    src/texture/texture_data.cpp)
target_link_libraries(hitchless_loaders PRIVATE LibDeflate::LibDeflate LibZstd::LibZstd hwy::hwy)
