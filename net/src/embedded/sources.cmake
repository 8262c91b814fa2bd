target_sources(hitchless_net PRIVATE
    src/embedded/accounts.cpp
    src/embedded/boards.cpp
    src/embedded/embedded_backend.cpp
    src/embedded/events.cpp
    src/embedded/saves.cpp
    src/embedded/schema.cpp)
