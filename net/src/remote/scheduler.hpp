#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>

#include <hitchless/core/fetches.hpp>
#include <hitchless/net/remote.hpp>

#include "queue/priority_lanes.hpp"
#include "remote/order_queue.hpp"
#include "remote/transfer.hpp"

namespace hitchless::detail::remote {

/// Turns one source's orders into requests: by priority, neighbours together, and only as fast as
/// loads read what has come. Network thread, except where noted.
class Scheduler : public std::enable_shared_from_this<Scheduler> {
public:
    /// Any thread.
    Scheduler(Http http, const RemoteOptions& options);

    /// On a worker, for the load that `fetches` serves.
    Fetch<Delivered> order(Request request, const Fetches& fetches);

    // For transfers.

    const Http& http() const noexcept { return http_; }
    HttpRequest http_request(const std::string& url, Priority priority) const;
    Result<Buffer> allocate(std::uint64_t size) const;

    /// Sets what `order` holds, once a loose file turns out to have that size.
    void resize(Order& order, std::uint64_t size);

    /// Whether a loose file of this size may come now. If not, `order` is queued again.
    bool has_room_or_queues(Order& order, std::uint64_t size);

    /// Part of a file has come, so the server is not out of reach.
    void on_bytes() noexcept { last_answer_ = Clock::now(); }

    void deliver(Order& order) noexcept;
    void refuse(Order& order, const Error& error);
    void on_transfer_ended(const Transfer& transfer);

private:
    friend Lease;
    friend Order;

    using Clock = std::chrono::steady_clock;

    void accept(Order& order);
    void withdraw(Order& order);
    void gather(int rounds_left);
    void pump();
    bool may_start(Priority priority) const noexcept;
    void start(Priority priority);
    std::uint64_t held_from(Priority lowest) const noexcept;
    void answer_from_copy(Order& order);
    void on_outage(const Error& cause, Clock::duration time_to_find_out);

    const Http http_;
    const HttpHeaders headers_;
    const unsigned max_requests_;
    const OrderQueue::Merging merging_;

    OrderQueue queue_;
    LanePicker picker_;
    std::array<unsigned, priority_count> requests_{};
    std::uint64_t window_ = 1;
    std::uint64_t typical_size_ = 0;  ///< Of the latest loose files.
    bool gathering_ = false;
    bool range_came_ = false;
    Clock::time_point last_answer_{};
    Clock::time_point resting_until_{};  ///< Copies are served without asking until then.

    // Any thread. Sequentially consistent: `pump` and a lease each change one of these and then
    // read the other, and must not both miss.
    std::array<std::atomic<std::uint64_t>, priority_count> held_{};
    std::atomic<bool> wants_room_{false};
};

}  // namespace hitchless::detail::remote
