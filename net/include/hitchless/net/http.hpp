#pragma once

#include <chrono>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <hitchless/core/runtime.hpp>
#include <hitchless/net/detail/http_call.hpp>
#include <hitchless/net/download.hpp>
#include <hitchless/net/http_message.hpp>

namespace hitchless {

namespace detail {
struct HttpClient;
}

/// All times are real time.
struct HttpOptions {
    /// A PEM file of the authorities to trust instead of the system's.
    std::string ca_file{};

    /// Such as "http://host:3128" or "socks5h://host". "" uses none, and no value follows the
    /// environment: http_proxy, https_proxy, all_proxy and no_proxy.
    std::optional<std::string> proxy{};

    std::string user_agent = "hitchless";

    /// For the name lookup, the connection and the TLS handshake together.
    Duration connect_timeout = std::chrono::seconds(10);

    /// An attempt times out when no byte has moved for this long.
    Duration stall_timeout = std::chrono::seconds(20);

    /// Further attempts at a request that may be retried.
    unsigned retries = 2;

    /// The first retry waits between half of this and all of it. Each later one doubles that.
    Duration retry_delay = std::chrono::milliseconds(250);

    /// No retry waits longer. If `Retry-After` asks for more, the request ends with that response.
    Duration max_retry_delay = std::chrono::seconds(30);

    /// 0 follows none, and leaves a redirect as the response.
    unsigned max_redirects = 10;

    /// Requests under way to one server, over HTTP/1.1 and over HTTP/2. The rest wait their turn.
    unsigned max_connections = 16;
    unsigned max_streams = 100;
};

/// An HTTP client. Copies are cheap and share their connections. It may be used and dropped on any
/// thread, and takes no lock. Requests outlive it; once its runtime is gone they end as cancelled.
///
/// Dropping a future cancels its request. Errors are `offline`, `timed_out`, `tls`, `status`,
/// `too_large`, `corrupt` or `invalid_argument`, and name the URL without credentials or query.
class Http {
public:
    explicit Http(Runtime& runtime, HttpOptions options = {});

    [[nodiscard("dropping the future cancels the request")]]
    Future<HttpResponse> get(std::string url) const {
        return send(HttpRequest(std::move(url)));
    }

    [[nodiscard("dropping the future cancels the request; await it or call detach()")]]
    Future<HttpResponse> send(HttpRequest request) const;

    /// Calls `parser(HttpResponse)` on a worker, unless the request fails. It may return `T` or
    /// `Result<T>`, and what it throws becomes an error. It must own what it touches.
    template <std::invocable<HttpResponse> Parser>
    [[nodiscard("dropping the future cancels the request; await it or call detach()")]]
    detail::MarkedFor<Future<detail::ParsedValue<Parser>>, Parser> send(HttpRequest request,
                                                                        Parser&& parser) const {
        auto* call = new detail::ParsedResponse<std::decay_t<Parser>>(dispatcher(),
                                                                      std::forward<Parser>(parser));
        Future<detail::ParsedValue<Parser>> future(*call);
        call->start(*this, std::move(request));
        return future;
    }

    /// Fetches into `path`, where the file appears whole or not at all. Missing folders are made.
    /// One that is cut short goes on where it stopped, also in a later run. Downloads to one path
    /// take turns.
    [[nodiscard("dropping the download cancels it; await it or call detach()")]]
    Download download(std::string url, std::string path, DownloadOptions options = {}) const {
        return download(HttpRequest(std::move(url)), std::move(path), options);
    }

    /// The same for a GET with headers or limits of its own.
    [[nodiscard("dropping the download cancels it; await it or call detach()")]]
    Download download(HttpRequest request, std::string path, DownloadOptions options = {}) const;

    /// For the library.
    const std::shared_ptr<detail::Dispatcher>& dispatcher() const noexcept;
    const std::shared_ptr<detail::HttpClient>& client() const noexcept;

private:
    std::shared_ptr<detail::HttpClient> client_;
};

}  // namespace hitchless
