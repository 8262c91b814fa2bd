find_package(GTest REQUIRED)
include(GoogleTest)

add_library(hitchless_test_support INTERFACE)
target_include_directories(hitchless_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(hitchless_test_support INTERFACE hitchless::core GTest::gmock_main)
target_compile_definitions(hitchless_test_support INTERFACE
    HITCHLESS_SHARED_FOLDER="${PROJECT_SOURCE_DIR}/../shared")

# hitchless_add_tests(<label> SOURCES ... [LIBRARIES ...]) defines the program <label>_tests.
function(hitchless_add_tests label)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    hitchless_add_program(${label}_tests SOURCES ${arg_SOURCES}
                          LIBRARIES hitchless_test_support ${arg_LIBRARIES})
    gtest_discover_tests(${label}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         NO_PRETTY_VALUES PROPERTIES LABELS ${label})
endfunction()

add_subdirectory(core)
if(HITCHLESS_BUILD_LOADERS)
    add_subdirectory(loaders)
endif()
