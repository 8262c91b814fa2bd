find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(hitchless_net PRIVATE OpenSSL::Crypto)

target_sources(hitchless_net PRIVATE
    src/http/attempt.cpp
    src/http/client.cpp
    src/http/download.cpp
    src/http/download_receiver.cpp
    src/http/driver.cpp
    src/http/engine.cpp
    src/http/fetch.cpp
    src/http/fields.cpp
    src/http/message.cpp
    src/http/partial_file.cpp
    src/http/retry.cpp
    src/http/route.cpp
    src/http/transfer.cpp
    src/http/url.cpp)
