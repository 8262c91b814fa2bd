# Defines LibLz4::LibLz4. Debian 12's LZ4 ships no CMake package.
include(${CMAKE_CURRENT_LIST_DIR}/HitchlessFindLibrary.cmake)
hitchless_find_library(LibLz4 lz4hc.h lz4)
