target_sources(hitchless_core PRIVATE
    src/platform/file_system_posix.cpp
    src/platform/paths_linux.cpp
    src/saves/atomic_file.cpp
    src/saves/names.cpp
    src/saves/request.cpp
    src/saves/save_file.cpp
    src/saves/save_queue.cpp
    src/saves/save_slots.cpp
    src/saves/slot_folder.cpp
    src/saves/temporary_files.cpp)
