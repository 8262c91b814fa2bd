target_sources(hitchless_loaders PRIVATE
    src/sources/folder_source.cpp
    src/sources/memory_source.cpp
    src/sources/source_at.cpp)
