#pragma once

#include <memory>
#include <string>

#include "remote/disk_cache.hpp"
#include "remote/location.hpp"
#include "remote/scheduler.hpp"

namespace hitchless::detail::remote {

/// A server and the cache in front of it, as one source and its packs see them. For workers.
class Site {
public:
    /// What the server has, or had when it was last reached.
    struct Answer {
        Kept kept;
        bool may_keep = false;
        bool is_new = false;  ///< It came just now, and `keep` has work to do.
    };

    /// Any thread.
    Site(const Http& http, const std::string& url, const RemoteOptions& options);

    /// The whole file at `path`, or the whole pack if that is empty. It is not yet cached.
    Result<Answer> fetch_whole(const std::string& path, std::size_t max_bytes,
                               const char* limit_name, BufferAllocator& allocator,
                               Fetches& fetches);

    void keep(const std::string& path, const Answer& answer);

    /// What `request()` brings, which is made only the first time that the load asks for `key`.
    template <class MakeRequest>
    Result<Arrival*> fetch(std::string_view key, Fetches& fetches, MakeRequest request) {
        return read(fetches.get<Delivered>(this, key,
                                           [&] { return scheduler->order(request(), fetches); }));
    }

    static Result<Arrival*> read(const Result<Delivered>* delivered);

    const Location location;
    DiskCache cache;
    const std::shared_ptr<Scheduler> scheduler;
};

}  // namespace hitchless::detail::remote
