target_sources(hitchless_loaders PRIVATE
    src/assets/assets.cpp
    src/assets/attempt.cpp
    src/assets/batch_loads.cpp
    src/assets/box.cpp
    src/assets/dependencies.cpp
    src/assets/entry.cpp
    src/assets/hot_reload.cpp
    src/assets/image_loader.cpp
    src/assets/library.cpp
    src/assets/mount.cpp
    src/assets/record.cpp
    src/assets/worker_stage.cpp)
