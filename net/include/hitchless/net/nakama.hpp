#pragma once

#include <chrono>
#include <memory>
#include <string>

#include <hitchless/core/runtime.hpp>
#include <hitchless/net/backend.hpp>
#include <hitchless/net/http.hpp>

namespace hitchless {

struct NakamaOptions {
    /// Where the server's HTTP API is, such as "https://play.example.com:7350".
    std::string url{};

    /// The server's `socket.server_key`.
    std::string server_key = "defaultkey";

    /// Real time for each request.
    Duration timeout = std::chrono::seconds(30);
};

/// A back end on a Nakama server: see docs/nakama.md. Call it on the main thread. It sends nothing
/// before `sign_in`, which is also what reports a bad option.
std::shared_ptr<Backend> nakama_backend(Runtime& runtime, NakamaOptions options);

/// The same through `http`, for a proxy or certificate authority of one's own.
std::shared_ptr<Backend> nakama_backend(Runtime& runtime, NakamaOptions options, Http http);

}  // namespace hitchless
