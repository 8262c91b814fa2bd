set(HITCHLESS_GTEST_SOURCE "" CACHE PATH "GoogleTest's source, for a target that has no build of it")
if(HITCHLESS_GTEST_SOURCE)
    set(INSTALL_GTEST OFF)
    add_subdirectory(${HITCHLESS_GTEST_SOURCE} googletest EXCLUDE_FROM_ALL SYSTEM)
else()
    find_package(GTest REQUIRED)
endif()
include(GoogleTest)

add_library(hitchless_test_support OBJECT support/allocations.cpp)
hitchless_enable_warnings(hitchless_test_support)
target_include_directories(hitchless_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hitchless_test_support PUBLIC hitchless::core GTest::gmock_main)
target_compile_definitions(hitchless_test_support PUBLIC
    HITCHLESS_SHARED_FOLDER="${PROJECT_SOURCE_DIR}/../shared")

# Tests compile twice as fast this way, and the library under test is still optimised.
function(hitchless_compile_as_test target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:$<$<NOT:$<BOOL:${MSVC}>>:-Og>>)
endfunction()

# hitchless_add_tests(<name> SOURCES ... [LIBRARIES ...] [LABEL ...]) defines the program
# <name>_tests. CTest labels its tests with LABEL, or else <name>.
function(hitchless_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES")
    if(NOT arg_LABEL)
        set(arg_LABEL ${name})
    endif()
    hitchless_add_program(${name}_tests SOURCES ${arg_SOURCES}
                          LIBRARIES hitchless_test_support ${arg_LIBRARIES})
    hitchless_compile_as_test(${name}_tests)
    if(CMAKE_CROSSCOMPILING)
        # An emulator is too slow to start once for each test.
        add_test(NAME ${name} COMMAND ${name}_tests)
        set_tests_properties(${name} PROPERTIES LABELS ${arg_LABEL})
    else()
        gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                             NO_PRETTY_VALUES PROPERTIES LABELS ${arg_LABEL})
    endif()
endfunction()

# hitchless_add_refusal(<name> <source> <words>) checks that <source>, with the macro <name> defined,
# fails to compile with <words> in the message.
function(hitchless_add_refusal name source words)
    add_library(refusal_${name} OBJECT EXCLUDE_FROM_ALL ${source})
    target_link_libraries(refusal_${name} PRIVATE hitchless::core ${ARGN})
    target_compile_definitions(refusal_${name} PRIVATE ${name})
    set_target_properties(refusal_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
    add_test(NAME Refuses.${name} COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}
                                          --target refusal_${name} --config $<CONFIG>)
    set_tests_properties(Refuses.${name} PROPERTIES
        PASS_REGULAR_EXPRESSION ${words} RESOURCE_LOCK build_folder LABELS refusals)
endfunction()

add_subdirectory(core)
add_subdirectory(model)
if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(docs)
endif()
if(HITCHLESS_BUILD_LOADERS)
    add_subdirectory(loaders)
endif()
if(HITCHLESS_BUILD_NET)
    add_subdirectory(net)
endif()
if(HITCHLESS_BUILD_LOADERS AND HITCHLESS_BUILD_NET)
    add_subdirectory(package)
    add_subdirectory(simulation)
endif()
