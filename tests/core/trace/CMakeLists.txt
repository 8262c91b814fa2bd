hitchless_add_tests(trace SOURCES event_ring_test.cpp profiler_hook_test.cpp)
target_include_directories(trace_tests PRIVATE ${PROJECT_SOURCE_DIR}/core/src)

# Core alone is built without a JSON parser.
if(HITCHLESS_BUILD_LOADERS)
    find_package(nlohmann_json REQUIRED)
    target_sources(trace_tests PRIVATE trace_recorder_test.cpp)
    target_link_libraries(trace_tests PRIVATE nlohmann_json::nlohmann_json)
endif()
