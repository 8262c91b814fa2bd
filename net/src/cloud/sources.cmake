target_sources(hitchless_net PRIVATE
    src/cloud/cloud_saves.cpp
    src/cloud/label.cpp
    src/cloud/losers.cpp
    src/cloud/reading.cpp
    src/cloud/sync_record.cpp
    src/cloud/synced_slot.cpp
    src/cloud/uploading.cpp)
