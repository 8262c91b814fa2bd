#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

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

    /// Boards whose operator is `best`, where a repeat changes nothing. A score takes one request
    /// on these and three on others. Listing a board of another kind lets its scores count twice.
    std::vector<std::string> best_boards{};

    /// The real time that the server is given to finish a score whose reply was lost, before the
    /// score is judged not to have counted and is sent again.
    Duration settle_time = std::chrono::seconds(5);

    /// The `url` of the game's first release, once the server has moved. A device keeps its
    /// account, its saves and its outbox under that, and would otherwise start again as a new
    /// player.
    std::string original_url{};
};

/// A back end on a Nakama server: see docs/nakama.md. Call it on the main thread. It sends nothing
/// before `sign_in`, which is also what reports a bad option.
std::shared_ptr<Backend> nakama_backend(Runtime& runtime, NakamaOptions options);

/// The same through `http`, for a proxy or certificate authority of one's own.
std::shared_ptr<Backend> nakama_backend(Runtime& runtime, NakamaOptions options, Http http);

}  // namespace hitchless
