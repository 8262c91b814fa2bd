find_package(LibDeflate REQUIRED)
find_package(LibZstd REQUIRED)
find_package(hwy REQUIRED)
find_package(JPEG REQUIRED)

hitchless_add_tests(texture
    SOURCES containers_test.cpp mipmaps_test.cpp ../image/writers.cpp
    LIBRARIES hitchless::loaders LibDeflate::LibDeflate LibZstd::LibZstd hwy::hwy JPEG::JPEG)
