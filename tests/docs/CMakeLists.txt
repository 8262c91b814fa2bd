# Compiles every C++ block of README.md and docs/*.md, straight from the Markdown.
#
# A page has a file MODULE/PAGE.cpp here, where MODULE is the library that its code needs. In a
# namespace of its own, that file declares the game that the page imagines, and includes each block
# at the scope where it belongs. It first includes any header that a block includes. core/tasks.cpp
# is an example, and blocks.cmake says how blocks are named.

include(blocks.cmake)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(faulty_page ${CMAKE_CURRENT_SOURCE_DIR}/faulty/faulty.md)
hitchless_extract_blocks(${CMAKE_CURRENT_BINARY_DIR}/blocks ${pages} ${faulty_page})

add_library(docs_blocks INTERFACE)
target_include_directories(docs_blocks INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}
                                                 ${CMAKE_CURRENT_BINARY_DIR}/blocks)

# The target docs_<module> compiles that module's pages as one unit. Nothing links or runs it, so
# it is of no use to the sanitizers, and examples are not held to clang-tidy.
set(all_sources ${CMAKE_CURRENT_SOURCE_DIR}/readme.cpp ${CMAKE_CURRENT_SOURCE_DIR}/refusals.cpp)
foreach(module core loaders net)
    file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cpp)
    list(APPEND all_sources ${sources})
    if(NOT TARGET hitchless::loaders)
        list(FILTER sources EXCLUDE REGEX /net/remote.cpp$)
    endif()
    if(NOT sources OR NOT TARGET hitchless::${module})
        continue()
    endif()
    set(target docs_${module})
    add_library(${target} OBJECT ${sources})
    target_link_libraries(${target} PRIVATE docs_blocks hitchless::${module} Asio::Asio)
    if(module STREQUAL net)
        target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:hitchless::loaders>)
    endif()
    if(NOT module STREQUAL core)
        find_package(nlohmann_json REQUIRED)
        target_link_libraries(${target} PRIVATE nlohmann_json::nlohmann_json)
    endif()
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
    if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    hitchless_enable_warnings(${target})
    if(MSVC)
        target_compile_options(${target} PRIVATE /bigobj /wd4101 /wd4189)
    else()
        # GCC 12 warns of the linkage of any coroutine with a lambda, unless it is in the main file.
        target_compile_options(${target} PRIVATE -O0 -Wno-unused-variable
            -Wno-unused-but-set-variable $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    endif()
endforeach()

set(check_coverage -P ${CMAKE_CURRENT_SOURCE_DIR}/check_coverage.cmake)
add_test(NAME Docs.EveryBlockIsCompiled
         COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" "-DSOURCES=${all_sources}" ${check_coverage})

if(HITCHLESS_BUILD_LOADERS)
    hitchless_add_program(docs_readme SOURCES readme.cpp LIBRARIES docs_blocks hitchless::loaders)
    add_test(NAME Docs.ReadmeProgramRuns COMMAND docs_readme)
    set_tests_properties(Docs.ReadmeProgramRuns PROPERTIES
        PASS_REGULAR_EXPRESSION "sky.png: not found" LABELS docs)
endif()

# What a page says is refused must be refused, for the reason that it gives.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    hitchless_add_refusal(DOCS_OWNING_LAMBDA refusals.cpp "Store the call's result" docs_blocks)
endif()

# The checks themselves can fail, and name the page and the line when they do.
hitchless_add_refusal(DOCS_FAULTY_BLOCK faulty/faulty.cpp "faulty.md[:(]14[^0-9]" docs_blocks)
add_test(NAME Docs.BlocksThatNothingCompilesAreNamed
         COMMAND ${CMAKE_COMMAND} -DPAGES=${faulty_page}
                 -DSOURCES=${CMAKE_CURRENT_SOURCE_DIR}/faulty/faulty.cpp ${check_coverage})
string(JOIN "[^#]*" uncovered
    "CMake Error" "md:19: add #include .faulty/left-out.part2.inc"
    "md:25: add #include .faulty/left-out-2.inc" "md:31: add #include .faulty/left-out-3.inc"
    "MODULE is")
set_tests_properties(Docs.BlocksThatNothingCompilesAreNamed PROPERTIES
    PASS_REGULAR_EXPRESSION ${uncovered})
set_tests_properties(Docs.EveryBlockIsCompiled Docs.BlocksThatNothingCompilesAreNamed PROPERTIES
    LABELS docs)
