# Defines LibVorbis::LibVorbis. Debian 12's libvorbis ships no CMake package.
include(${CMAKE_CURRENT_LIST_DIR}/HitchlessFindLibrary.cmake)
hitchless_find_library(LibVorbis vorbis/codec.h vorbis)
