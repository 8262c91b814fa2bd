target_sources(hitchless_net PRIVATE
    src/nakama/api_account.cpp
    src/nakama/api_boards.cpp
    src/nakama/api_storage.cpp
    src/nakama/call.cpp
    src/nakama/journal.cpp
    src/nakama/json.cpp
    src/nakama/nakama_backend.cpp
    src/nakama/save_layout.cpp
    src/nakama/saves.cpp
    src/nakama/scores.cpp
    src/nakama/session.cpp
    src/nakama/text.cpp)
