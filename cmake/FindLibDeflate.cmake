# Defines LibDeflate::LibDeflate. Debian 12's libdeflate ships no CMake package.
include(${CMAKE_CURRENT_LIST_DIR}/HitchlessFindLibrary.cmake)
hitchless_find_library(LibDeflate libdeflate.h deflate deflatestatic)
