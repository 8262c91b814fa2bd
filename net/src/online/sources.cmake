target_sources(hitchless_net PRIVATE
    src/online/endpoint.cpp
    src/online/leaderboard.cpp
    src/online/online.cpp
    src/online/pacing.cpp
    src/online/player.cpp
    src/online/services.cpp
    src/online/session.cpp
    src/online/text.cpp)
