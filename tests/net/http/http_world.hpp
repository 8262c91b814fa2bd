#pragma once

#include <random>
#include <string>
#include <utility>

#include <hitchless/net/http.hpp>

#include "net/support/fault_proxy.hpp"
#include "net/support/nginx.hpp"
#include "net/support/scripted_server.hpp"
#include "support/world.hpp"

namespace hitchless::test {

using Protocol = Nginx::Protocol;
inline constexpr Protocol all_protocols[] = {Protocol::plain, Protocol::tls, Protocol::http2};

/// Trusts the tests' nginx, uses no proxy, retries at once, and outwaits the busiest machine.
inline HttpOptions test_options() {
    return {.ca_file = Nginx::ca_file(),
            .proxy = "",
            .connect_timeout = 200s,
            .stall_timeout = 200s,
            .retry_delay = 1ms};
}

inline std::string random_bytes(std::size_t size, unsigned seed = 1) {
    std::minstd_rand random(seed);
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() >> 8);
    return bytes;
}

inline ScriptedServer::Handler always(ScriptedReply reply) {
    return [reply = std::move(reply)](const SeenRequest&) { return reply; };
}

/// The last reply repeats.
inline ScriptedServer::Handler in_turn(std::vector<ScriptedReply> replies) {
    return [replies = std::move(replies), next = std::size_t{0}](const SeenRequest&) mutable {
        return replies[std::min(next++, replies.size() - 1)];
    };
}

class HttpWorld : public World {
public:
    Result<HttpResponse> get(std::string url) { return finish(http.get(std::move(url))); }
    Result<HttpResponse> send(HttpRequest request) { return finish(http.send(std::move(request))); }

    /// The body, or the error's message.
    static std::string text_of(const Result<HttpResponse>& response) {
        return response ? std::string(response->text()) : response.error().message();
    }

    /// Replaces the client with one that has `options`.
    void reconfigure() { http = Http(runtime, options); }

    HttpOptions options = test_options();
    Http http{runtime, options};
};

}  // namespace hitchless::test
