# cmake -DPAGES=<pages> -DSOURCES=<sources> -P check_coverage.cmake
# Fails unless the sources include each C++ block of the pages, whole or in all its parts.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/blocks.cmake)

set(included "")
foreach(source IN LISTS SOURCES)
    file(STRINGS ${source} lines REGEX "^#include \".+\\.inc\"")
    list(TRANSFORM lines REPLACE "^#include \"(.+)\\.inc\".*" "\\1")
    list(APPEND included ${lines})
endforeach()

set(report "")
foreach(page IN LISTS PAGES)
    hitchless_read_blocks(${page})
    cmake_path(GET page STEM LAST_ONLY name)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(TOLOWER ${name} name)
    foreach(block IN LISTS blocks)
        set(missing ${${block}_parts})
        list(REMOVE_ITEM missing ${included})
        if(block IN_LIST included OR NOT missing)
            continue()
        elseif(missing STREQUAL "${${block}_parts}")
            set(missing ${block})
        endif()
        foreach(piece IN LISTS missing)
            string(APPEND report "  ${page}:${${block}_line}: "
                                 "add #include \"${piece}.inc\" to tests/docs/MODULE/${name}.cpp\n")
        endforeach()
    endforeach()
endforeach()

if(report)
    message(FATAL_ERROR "Nothing compiles this code:\n${report}"
                        "MODULE is core, loaders or net. See tests/docs/CMakeLists.txt.")
endif()
