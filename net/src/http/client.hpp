#pragma once

#include <array>
#include <memory>

#include <hitchless/net/http.hpp>

#include "http/stream.hpp"

namespace asio {
class io_context;
}

namespace hitchless::detail {

class HttpEngine;

/// What the copies of an `Http` and their requests share. The last of them closes the connections.
struct HttpClient {
    HttpClient(Runtime& runtime, HttpOptions chosen);
    HttpClient(const HttpClient&) = delete;
    HttpClient& operator=(const HttpClient&) = delete;
    ~HttpClient();

    /// Network thread. Made on first use.
    HttpEngine& engine(HttpLane lane);

    const std::shared_ptr<Dispatcher> dispatcher;
    const std::shared_ptr<BufferAllocator> buffers;
    const HttpOptions options;

    /// Each holds two files open, so the rest wait before they open theirs.
    Throttle open_downloads{64};

    /// Only the runtime's own threads can be sure that it still exists.
    asio::io_context& network;

private:
    std::array<HttpEngine*, 2> engines_{};
};

}  // namespace hitchless::detail
