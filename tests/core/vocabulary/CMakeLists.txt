hitchless_add_tests(vocabulary
    SOURCES
        allocations_test.cpp
        asio_test.cpp
        bridges_test.cpp
        channel_test.cpp
        combinators_test.cpp
        inspector_test.cpp
        pace_test.cpp
        random_combinators_test.cpp
        slow_step_test.cpp
        timeout_test.cpp
        waits_test.cpp
    LIBRARIES Asio::Asio)
target_include_directories(vocabulary_tests PRIVATE ${PROJECT_SOURCE_DIR}/core/src)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    foreach(call JOIN CANCEL_IF SEND)
        hitchless_add_refusal(FRAGILE_TEMPORARY_IN_AWAITED_${call} refusals.cpp
                              "Store the call's result")
    endforeach()
endif()
