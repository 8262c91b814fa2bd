# Defines LibZip::LibZip. Debian 12's own CMake package for libzip fails without its tools.
# vcpkg's is needed, since it names what a static libzip links.
include(${CMAKE_CURRENT_LIST_DIR}/HitchlessFindLibrary.cmake)
hitchless_find_library(LibZip zip.h zip)
if(VCPKG_TOOLCHAIN AND LibZip_FOUND)
    find_package(libzip CONFIG REQUIRED)
    set_property(TARGET LibZip::LibZip PROPERTY INTERFACE_LINK_LIBRARIES libzip::zip)
endif()
