#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include <hitchless/core/source.hpp>
#include <hitchless/net/http.hpp>

namespace hitchless {

struct RemoteOptions {
    /// Keeps what was fetched, for later runs and for when the server cannot be reached. Empty
    /// keeps nothing. It is made if it is missing, and other files in it are left alone.
    std::string cache_folder{};

    /// What all the sources and processes that share the folder keep, least recently used out
    /// first.
    std::uint64_t cache_bytes = std::uint64_t{1} << 30;

    /// Stands for the URL's credentials and query in the cache. Set it if they hold a signature
    /// that changes between runs.
    std::string cache_key{};

    /// Sent with each request, but never to another origin.
    HttpHeaders headers{};

    /// Requests under way at once. Loads of a higher priority may add a quarter.
    unsigned max_requests = 96;

    /// Files of a pack that lie this close share a request, of at most that size.
    std::size_t max_gap_bytes = std::size_t{64} << 10;
    std::size_t max_merged_bytes = std::size_t{4} << 20;

    /// A pack from a server that cannot send ranges is held in memory, up to this size.
    std::size_t max_whole_pack_bytes = std::size_t{256} << 20;
};

/// Content on a static server or a CDN, for `Assets::mount`: loose files if the path of `url` ends
/// in `/`, and otherwise a pack. Its query goes with each request, and into no message.
///
/// `http` must belong to the runtime of the `Assets`. Making it touches no disk and no network.
/// Any thread.
std::shared_ptr<Source> remote_source(const Http& http, const std::string& url,
                                      const RemoteOptions& options = {});

}  // namespace hitchless
