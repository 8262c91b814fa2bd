cmake_minimum_required(VERSION 3.25)
project(hitchless VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Async I/O and content loading for games")

option(HITCHLESS_BUILD_LOADERS "Build hitchless::loaders" ON)
option(HITCHLESS_BUILD_COMMAND "Build the hitchless command" ${PROJECT_IS_TOP_LEVEL})
option(HITCHLESS_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HITCHLESS_BUILD_SAMPLES "Build the samples" ${PROJECT_IS_TOP_LEVEL})
option(HITCHLESS_BUILD_BENCHMARKS "Build the benchmarks" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(HitchlessTargets)

add_subdirectory(core)
if(HITCHLESS_BUILD_LOADERS)
    add_subdirectory(loaders)
endif()

if(PROJECT_IS_TOP_LEVEL)
    enable_testing()
endif()
if(HITCHLESS_BUILD_SAMPLES)
    add_subdirectory(samples)
endif()
if(HITCHLESS_BUILD_TESTS)
    add_subdirectory(tests)
endif()
if(HITCHLESS_BUILD_BENCHMARKS)
    add_subdirectory(tests/bench)
endif()

include(HitchlessPackage)
