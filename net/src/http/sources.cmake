target_sources(hitchless_net PRIVATE
    src/http/attempt.cpp
    src/http/client.cpp
    src/http/driver.cpp
    src/http/engine.cpp
    src/http/fetch.cpp
    src/http/fields.cpp
    src/http/message.cpp
    src/http/retry.cpp
    src/http/route.cpp
    src/http/transfer.cpp
    src/http/url.cpp)
