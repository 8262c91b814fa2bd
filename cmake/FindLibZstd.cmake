# Defines LibZstd::LibZstd. The target in zstd's own CMake package has no one name across versions.
include(${CMAKE_CURRENT_LIST_DIR}/HitchlessFindLibrary.cmake)
hitchless_find_library(LibZstd zstd.h zstd zstd_static)
