#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "net/support/seen_request.hpp"

namespace hitchless::test {

class Gate;

/// What a `FaultProxy` does to one request, or to all that one connection carries.
struct Fault {
    enum class Kind : std::uint8_t {
        none,
        cut_request,
        cut_reply,
        hold_request,
        hold_reply,
        silence,
    };

    /// Closes the connection, and the server sees nothing.
    static Fault drop_request() { return cut_request(0); }

    /// Closes the connection as the server starts to answer, and so after it has acted.
    static Fault lose_reply() { return cut_reply(0); }

    /// Closes the connection after that many bytes, headers included.
    static Fault cut_request(std::size_t after) { return {Kind::cut_request, after}; }
    static Fault cut_reply(std::size_t after) { return {Kind::cut_reply, after}; }

    /// The request reaches the server once `at` opens, even if the client has given up by then.
    static Fault hold_request(Gate& at) { return {Kind::hold_request, 0, &at}; }

    /// Passes that many bytes of the reply, and the rest once `at` opens.
    static Fault hold_reply(Gate& at, std::size_t after = 0) {
        return {Kind::hold_reply, after, &at};
    }

    /// Passes nothing on, and leaves the connection open.
    static Fault silence() { return {Kind::silence}; }

    Kind kind = Kind::none;
    std::size_t bytes = 0;
    Gate* gate = nullptr;  ///< Must outlive the proxy.
};

/// A TCP proxy on 127.0.0.1, in front of another port there. It carries any protocol, and can tell
/// requests apart in plain HTTP/1.1. Any thread may call its methods, but not a script.
class FaultProxy {
public:
    /// Bytes take half of `round_trip` each way, however many are under way, and a new connection
    /// carries nothing for its first round trip. There is no slow start and no limit on bandwidth.
    explicit FaultProxy(std::uint16_t server_port, std::chrono::microseconds round_trip = {});
    ~FaultProxy();

    std::uint16_t port() const;

    /// "http://127.0.0.1:PORT", then `path`.
    std::string url(std::string_view path = {}) const;

    /// Scripts run on the proxy's threads, one call at a time. Connections count from 0.
    void on_connection(std::function<Fault(int index)> script);

    /// For plain HTTP/1.1, on connections that have no fault of their own.
    void on_request(std::function<Fault(const SeenRequest&)> script);

    /// Sets a request script that drops, loses or cuts that fraction of exchanges, from 0 to 1.
    void lose_at_random(double fraction, std::uint32_t seed);

    /// While on, connecting is refused. Turning it on closes the open connections.
    void refuse(bool refusing);
    void close_connections();

    int connection_count() const;
    int request_count() const;  ///< Of plain HTTP/1.1.
    int answer_count() const;   ///< Requests that the server has begun to answer.
    int fault_count() const;    ///< Those that the scripts have chosen.

private:
    struct State;
    class Relay;
    std::unique_ptr<State> state_;
};

}  // namespace hitchless::test
