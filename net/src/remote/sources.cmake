target_sources(hitchless_net PRIVATE
    src/remote/disk_cache.cpp
    src/remote/file_transfer.cpp
    src/remote/kept_file.cpp
    src/remote/location.cpp
    src/remote/network_thread.cpp
    src/remote/order_queue.cpp
    src/remote/range_transfer.cpp
    src/remote/remote_pack.cpp
    src/remote/remote_source.cpp
    src/remote/scheduler.cpp
    src/remote/site.cpp)
