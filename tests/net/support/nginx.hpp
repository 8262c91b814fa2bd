#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hitchless::test {

/// A real nginx on loopback, with ports and a temporary folder of its own. It serves that folder
/// with ETags and ranges, and compresses .txt and .json files for clients that accept gzip.
///
/// It dies with this object, or with the thread that made it if the process crashes. A failure to
/// start throws, with what nginx said.
class Nginx {
public:
    enum class Protocol : std::uint8_t { plain, tls, http2 };

    /// One line of the access log. A header that was not sent is empty.
    struct Request {
        std::string method;
        std::string uri;       ///< As it was sent, with its query.
        std::string protocol;  ///< "HTTP/1.1" or "HTTP/2.0".
        int status = 0;
        std::uint64_t body_bytes = 0;  ///< Of the response.
        std::uint64_t connection = 0;  ///< The same for requests that shared one.
        std::string range;
        std::string if_range;
        std::string if_none_match;
    };

    /// `config` goes into the server block, such as "location /old { return 302 /new; }".
    explicit Nginx(std::string_view config = {});
    Nginx(const Nginx&) = delete;
    Nginx& operator=(const Nginx&) = delete;
    ~Nginx();

    /// `path` starts with a slash.
    std::string url(std::string_view path, Protocol protocol = Protocol::plain) const;
    std::uint16_t port(Protocol protocol = Protocol::plain) const;

    /// For `HttpOptions::ca_file`. The certificate names 127.0.0.1 and localhost.
    static std::string ca_file();

    /// The folder that is served.
    std::string root() const { return folder_ + "/root"; }

    /// Puts a file under `root()` atomically, and returns its full path. nginx makes an ETag from a
    /// file's size and time in seconds, so each call stamps a new time, well in the past.
    std::string write(std::string_view name, std::string_view contents);

    /// Every request that nginx had answered or given up when this was called.
    std::vector<Request> requests() const;

private:
    void start(std::string_view config);
    void stop() noexcept;
    bool answers() const;

    std::string folder_;
    std::uint16_t ports_[3] = {};
    int process_ = 0;
    int writes_ = 0;
};

}  // namespace hitchless::test
