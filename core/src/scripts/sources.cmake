target_sources(hitchless_core PRIVATE
    src/scripts/answer_log.cpp
    src/scripts/group_core.cpp
    src/scripts/machine.cpp
    src/scripts/machine_core.cpp
    src/scripts/playhead.cpp
    src/scripts/recordable.cpp
    src/scripts/saving.cpp
    src/scripts/snapshot_format.cpp
    src/scripts/state_table.cpp
    src/scripts/timeline.cpp)
