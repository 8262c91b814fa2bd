#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/future.hpp>

namespace hitchless::detail::remote {

class Scheduler;
class Transfer;

/// A share of what a source may hold in memory, from when a request starts until a load has read
/// its bytes. It may be dropped on any thread.
class Lease {
public:
    Lease(Scheduler& scheduler, Priority priority, std::uint64_t bytes) noexcept;
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    std::uint64_t bytes() const noexcept { return bytes_; }

private:
    std::weak_ptr<Scheduler> scheduler_;
    Priority priority_;
    std::uint64_t bytes_;
};

struct Arrival;

/// Workers have the only use of an arrival, and may change it.
using Delivered = std::unique_ptr<Arrival>;

struct Arrival {
    enum class Kind : std::uint8_t {
        bytes,
        missing,    ///< The server has no such file.
        use_copy,   ///< The cached copy is current, or the server cannot be reached.
        no_ranges,  ///< The server does not send a part of this file as it is stored.
    };

    Kind kind = Kind::bytes;
    Buffer body{};
    std::string etag{};
    std::uint64_t file_size = 0;  ///< Of the whole file, if a part was asked for.
    bool may_keep = true;
    bool is_new = true;  ///< No load has read it yet.
    std::unique_ptr<Lease> lease{};

    /// What `Request::companion` was.
    Future<Delivered> companion{};
};

/// What to fetch: a range of a pack if `size` is not 0, and otherwise one response.
struct Request {
    std::string url;

    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t file_size = 0;  ///< A pack of another size has been replaced.

    std::string part{};  ///< A Range header, for a file whose size is not known.
    bool has_copy = false;
    std::string etag{};  ///< Of the copy.
    std::size_t max_bytes = 0;
    const char* limit_name = "";

    /// A fetch that is wanted for as long as this one is.
    Future<Delivered> companion{};
};

/// A request on its way, and the state of its future. The network thread's, once it is placed.
class Order final : public FutureState<Delivered> {
public:
    Order(std::shared_ptr<Dispatcher> dispatcher, std::weak_ptr<Scheduler> scheduler, Request asked)
        : FutureState(std::move(dispatcher)),
          request(std::move(asked)),
          scheduler_(std::move(scheduler)) {}

    bool is_range() const noexcept { return request.size != 0; }
    std::uint64_t end() const noexcept { return request.offset + request.size; }

    Request request;
    Priority priority = Priority::normal;

    /// Its load already holds other fetches, which it frees only by finishing.
    bool continues_a_load = false;

    std::optional<std::uint64_t> known_size;  ///< Of a loose file that had to wait for room.
    std::uint64_t sequence = 0;               ///< Its place in the queue, or 0 if it has none.
    Transfer* transfer = nullptr;
    Delivered arrival;  ///< Filled while it is transferred.

private:
    void stop_work() noexcept override;

    std::weak_ptr<Scheduler> scheduler_;
};

}  // namespace hitchless::detail::remote
