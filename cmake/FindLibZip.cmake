# Defines LibZip::LibZip. Debian 12's own CMake package for libzip fails without its tools.
include(${CMAKE_CURRENT_LIST_DIR}/HitchlessFindLibrary.cmake)
hitchless_find_library(LibZip zip.h zip)
