target_sources(hitchless_core PRIVATE
    src/saves/atomic_file.cpp
    src/saves/names.cpp
    src/saves/request.cpp
    src/saves/save_file.cpp
    src/saves/save_queue.cpp
    src/saves/save_slots.cpp
    src/saves/slot_folder.cpp
    src/saves/temporary_files.cpp)
