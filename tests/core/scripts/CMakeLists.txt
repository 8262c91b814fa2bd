hitchless_add_program(scripts_resume SOURCES resume.cpp LIBRARIES hitchless::core)

hitchless_add_tests(scripts SOURCES
    group_test.cpp
    long_loop_test.cpp
    machine_test.cpp
    property_test.cpp
    snapshot_test.cpp
    steps_test.cpp
    timeline_test.cpp)
target_include_directories(scripts_tests PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
target_compile_definitions(scripts_tests PRIVATE
    GOLDEN_SNAPSHOT="${CMAKE_CURRENT_SOURCE_DIR}/version1.snapshot"
    RESUME_PROGRAM="$<TARGET_FILE:scripts_resume>")
add_dependencies(scripts_tests scripts_resume)

# The stack must stay flat without the optimiser's help.
set_source_files_properties(steps_test.cpp PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

hitchless_add_refusal(SCRIPT_AWAITS_TASK refusals.cpp "awaits only what can be saved")
hitchless_add_refusal(SCRIPT_AWAITS_TASKS_UNTIL refusals.cpp "awaits only what can be saved")
hitchless_add_refusal(SCRIPT_CAPTURES_REFERENCE refusals.cpp "Capture by value")
hitchless_add_refusal(SCRIPT_MUTABLE_CALLBACK refusals.cpp "It cannot be mutable")
hitchless_add_refusal(SCRIPT_ASKS_FOR_POINTER refusals.cpp "Give an id or an index")
hitchless_add_refusal(SCRIPT_STATE_CAPTURES refusals.cpp "A state is a captureless")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    hitchless_add_refusal(SCRIPT_OWNING_LAMBDA refusals.cpp "Store the call's result")
endif()
