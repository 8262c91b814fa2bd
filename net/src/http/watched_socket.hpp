#pragma once

#include <array>
#include <cstdint>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>

#include "http/driver.hpp"

namespace hitchless::detail {

// Naming the executor spares each wait the cost of Asio's type-erased one.
using NetworkExecutor = asio::io_context::executor_type;
using NetworkSocket = asio::basic_stream_socket<asio::ip::tcp, NetworkExecutor>;

/// One of the things that a socket can be waited on for.
struct Readiness {
    NetworkSocket::wait_type wait;
    int asked_by;
    int reported_as;
};

// Windows tells of a failed connection only as an error.
inline constexpr std::array<Readiness, 3> readinesses = {{
    {NetworkSocket::wait_read, CURL_POLL_IN, CURL_CSELECT_IN},
    {NetworkSocket::wait_write, CURL_POLL_OUT, CURL_CSELECT_OUT},
    {NetworkSocket::wait_error, CURL_POLL_OUT, CURL_CSELECT_OUT},
}};

/// Network thread. It never closes its descriptor unasked. libcurl 7.88 closes a socket that has
/// not finished connecting without calling back, and the number may by now be another file's.
struct WatchedSocket {
    WatchedSocket(const NetworkExecutor& executor, bool borrowed_from_curl)
        : socket(executor), borrowed(borrowed_from_curl) {}

    ~WatchedSocket() {
        asio::error_code ignored;
        socket.release(ignored);
    }

    /// 0 if it has none, as when libcurl has closed it.
    std::uint16_t local_port() const {
        asio::error_code error;
        return socket.local_endpoint(error).port();
    }

    /// libcurl closes it once it reads the end. Not every system wakes a wait for that, so the
    /// waits are ended too.
    void hang_up() {
        asio::error_code error;
        if (!socket.shutdown(NetworkSocket::shutdown_both, error)) error = socket.cancel(error);
    }

    void want(int what) noexcept {
        if ((what == CURL_POLL_NONE) != (wanted == CURL_POLL_NONE)) {
            const Duration now = steady_now();
            earlier_silence = silence(now);
            counted_until = now;
        }
        wanted = what;
    }

    void hear() noexcept {
        heard = true;
        earlier_silence = {};
        counted_until = steady_now();
    }

    /// How long it has been in use since anything came. Time spent idle does not count.
    Duration silence(Duration now) const noexcept {
        return earlier_silence + (wanted == CURL_POLL_NONE ? Duration() : now - counted_until);
    }

    NetworkSocket socket;
    bool borrowed;  ///< libcurl made it itself, as it does for a name lookup, and will close it.
    bool heard = false;
    int wanted = CURL_POLL_NONE;
    std::array<bool, readinesses.size()> waiting{};
    Duration earlier_silence{};
    Duration counted_until{};
};

}  // namespace hitchless::detail
