hitchless_add_tests(saves SOURCES
    atomic_file_test.cpp
    crash_test.cpp
    damage_test.cpp
    order_test.cpp
    save_slots_test.cpp)
target_include_directories(saves_tests PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
target_compile_definitions(saves_tests PRIVATE
    HITCHLESS_GOLDEN_SAVE="${CMAKE_CURRENT_SOURCE_DIR}/version_1.save")

hitchless_add_refusal(COPIED_SAVE_DATA refusals.cpp "pass std::move")
