# Cross-compiles core for 64-bit Windows with Debian's MinGW, and runs its programs with Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# Debian's header-only libraries serve any system, but they share /usr/include with glibc. Links to
# just these make a root of their own, and nothing else of the host's is searched.
set(header_root ${CMAKE_BINARY_DIR}/header-only)
file(MAKE_DIRECTORY ${header_root}/include ${header_root}/share/cmake)
foreach(path include/asio include/asio.hpp include/tl include/xxhash.h share/cmake/tl-expected)
    file(CREATE_LINK /usr/${path} ${header_root}/${path} SYMBOLIC)
endforeach()

set(CMAKE_FIND_ROOT_PATH ${header_root} /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
