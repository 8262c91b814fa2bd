hitchless_add_tests(saves SOURCES
    atomic_file_test.cpp
    crash_test.cpp
    damage_test.cpp
    order_test.cpp
    save_slots_test.cpp)
target_include_directories(saves_tests PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
target_compile_definitions(saves_tests PRIVATE
    HITCHLESS_GOLDEN_SAVE="${CMAKE_CURRENT_SOURCE_DIR}/version_1.save")

if(WIN32)
    hitchless_add_program(saves_victim SOURCES victim_main.cpp LIBRARIES hitchless::core)
    target_include_directories(saves_victim PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
    target_sources(saves_tests PRIVATE victim_process_windows.cpp)
    target_compile_definitions(saves_tests PRIVATE VICTIM_PROGRAM="$<TARGET_FILE:saves_victim>")
    target_link_libraries(saves_tests PRIVATE Asio::Asio)
    add_dependencies(saves_tests saves_victim)
else()
    target_sources(saves_tests PRIVATE victim_process_posix.cpp)
endif()

hitchless_add_refusal(COPIED_SAVE_DATA refusals.cpp "pass std::move")
