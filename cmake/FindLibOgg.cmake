# Defines LibOgg::LibOgg. Debian 12's libogg ships no CMake package.
include(${CMAKE_CURRENT_LIST_DIR}/HitchlessFindLibrary.cmake)
hitchless_find_library(LibOgg ogg/ogg.h ogg)
