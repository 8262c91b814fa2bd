# The two kinds of target that this project defines: modules and programs.

function(hitchless_enable_warnings target)
    if(MSVC)
        # Not faults: padding from alignas (4324), and attributes that are hints to GCC (5030).
        target_compile_options(${target} PRIVATE /W4 /wd4324 /wd5030 /utf-8 /bigobj)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
    endif()
endfunction()

# Once installed, <target> looks for shared libraries in <folder>, relative to its own.
function(hitchless_find_libraries_at target folder)
    set(origin $ORIGIN)
    if(APPLE)
        set(origin @loader_path)
    endif()
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin}/${folder})
endfunction()

# Defines hitchless::<name> from the current folder's include/ and src/.
function(hitchless_add_module name)
    set(target hitchless_${name})
    add_library(${target} ${ARGN})
    add_library(hitchless::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        POSITION_INDEPENDENT_CODE ON
        WINDOWS_EXPORT_ALL_SYMBOLS ON
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    hitchless_find_libraries_at(${target} .)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/src)
    # Position-independent code would otherwise stop GCC from inlining within one file.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    hitchless_enable_warnings(${target})
endfunction()

# In a unity build, compiles each folder of a module's src/ as one file. The sanitizer and lint
# presets use that, since most of their time would otherwise go on the same headers again and again.
# The sources that are named here set macros for a library's header, and so stay apart.
function(hitchless_unite_by_topic target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        string(REGEX MATCH "src/([a-z_]+/)?" topic ${source})
        string(MAKE_C_IDENTIFIER ${topic} topic)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${topic})
    endforeach()
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# hitchless_add_program(<target> SOURCES ... LIBRARIES ...)
function(hitchless_add_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${target} ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
    hitchless_enable_warnings(${target})
endfunction()

# Defines the imported target <name>::<name> for a header-only library with no CMake package.
function(hitchless_find_headers name header)
    find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${ARGN} REQUIRED)
    if(NOT TARGET ${name}::${name})
        add_library(${name}::${name} INTERFACE IMPORTED GLOBAL)
        target_include_directories(${name}::${name} INTERFACE ${${name}_INCLUDE_DIR})
    endif()
endfunction()
