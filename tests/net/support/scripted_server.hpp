#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "net/support/seen_request.hpp"

namespace hitchless::test {

class Gate;

/// What a `ScriptedServer` does with a request.
struct ScriptedReply {
    /// What becomes of the connection once `bytes` are sent.
    enum class Then : std::uint8_t { keep_alive, close, hang };

    /// A well-formed reply. `Content-Length` is added.
    static ScriptedReply of(int status, std::string_view body = {},
                            const HeaderLines& headers = {});
    static ScriptedReply raw(std::string bytes, Then then = Then::close) {
        return {std::move(bytes), then};
    }
    static ScriptedReply close() { return raw({}, Then::close); }
    static ScriptedReply hang() { return raw({}, Then::hang); }

    /// The same, once `held_at` opens. Other requests are served meanwhile.
    ScriptedReply after(Gate& held_at) const { return {bytes, then, &held_at}; }

    std::string bytes;
    Then then = Then::keep_alive;
    Gate* gate = nullptr;  ///< Must outlive the server.
};

/// An HTTP/1.1 server on 127.0.0.1, inside the test's process. Request bodies need a length.
/// Any thread may call its methods, but not the handler.
class ScriptedServer {
public:
    /// Runs on the server's threads, one call at a time.
    using Handler = std::function<ScriptedReply(const SeenRequest&)>;

    /// With no handler, it answers 404.
    explicit ScriptedServer(Handler handler = {});
    ~ScriptedServer();

    void set_handler(Handler handler);

    std::uint16_t port() const;

    /// "http://127.0.0.1:PORT", then `path`.
    std::string url(std::string_view path = {}) const;

    /// Those that the handler has dealt with, in order.
    std::vector<SeenRequest> requests() const;
    int request_count() const;
    int connection_count() const;

    void close_connections();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace hitchless::test
