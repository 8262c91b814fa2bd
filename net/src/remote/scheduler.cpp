#include "remote/scheduler.hpp"

#include <algorithm>
#include <numeric>

#include "http/client.hpp"
#include "remote/network_thread.hpp"

namespace hitchless::detail::remote {
namespace {

using namespace std::chrono_literals;

/// A level's orders come one by one, and the first must not leave without its neighbours.
constexpr Duration gathering_period = 1ms;
constexpr int gathering_rounds = 4;

/// A captive portal shows up as a wrong certificate or a refused 200, and an outage as a status.
bool is_unreachable(const Error& error) noexcept {
    const ErrorCode code = error.code();
    return code == ErrorCode::offline || code == ErrorCode::timed_out || code == ErrorCode::tls ||
           error.status() == 200 || error.status() >= 500 || error.status() == 408 ||
           error.status() == 429;
}

/// Any thread. Calls `call(scheduler)` on the network thread, unless the scheduler has gone.
template <class Call>
auto bound_to(std::weak_ptr<Scheduler> weak, Call call) {
    return [weak = std::move(weak), call = std::move(call)] {
        if (const std::shared_ptr<Scheduler> scheduler = weak.lock()) call(*scheduler);
    };
}

}  // namespace

Lease::Lease(Scheduler& scheduler, Priority priority, std::uint64_t bytes) noexcept
    : scheduler_(scheduler.weak_from_this()), priority_(priority), bytes_(bytes) {
    scheduler.held_[index_of(priority)] += bytes;
}

Lease::~Lease() {
    const std::shared_ptr<Scheduler> scheduler = scheduler_.lock();
    if (!scheduler) return;
    scheduler->held_[index_of(priority_)] -= bytes_;
    if (!scheduler->wants_room_.exchange(false)) return;
    run_on_network(*scheduler->http_.dispatcher(),
                   bound_to(scheduler, [](Scheduler& self) { self.pump(); }));
}

void Order::stop_work() noexcept {
    run_on_network(dispatcher(), bound_to(scheduler_, [order = Ref(this)](Scheduler& scheduler) {
                       scheduler.withdraw(*order);
                   }));
}

Scheduler::Scheduler(Http http, const RemoteOptions& options)
    : http_(std::move(http)),
      headers_(options.headers),
      max_requests_(std::max(options.max_requests, 1U)),
      merging_{options.max_gap_bytes, options.max_merged_bytes} {}

Fetch<Delivered> Scheduler::order(Request request, const Fetches& fetches) {
    const Ref<Order> order(new Order(http_.dispatcher(), weak_from_this(), std::move(request)));
    order->main_priority = order->priority = fetches.priority();
    order->continues_a_load = fetches.count() > 1;
    Future<Delivered> future(*order);
    const auto place = [order, window = fetches.buffer_bytes()](Scheduler& self) {
        self.window_ = std::max<std::uint64_t>(window, 1);
        self.accept(*order);
    };
    run_on_network(order->dispatcher(), bound_to(weak_from_this(), place));

    auto reprioritize = [order, weak = weak_from_this()](Priority priority) {
        run_on_network(order->dispatcher(), bound_to(weak, [order, priority](Scheduler& self) {
                           if (!self.queue_.remove(*order)) return;
                           order->priority = priority;
                           self.accept(*order);
                       }));
    };
    auto make_room = [order] {
        if (const Result<Delivered>& delivered = order->result()) (*delivered)->lease.reset();
    };
    return {std::move(future), std::move(reprioritize), std::move(make_room)};
}

void Scheduler::accept(Order& order) {
    if (order.request.has_copy && Clock::now() < resting_until_) return answer_from_copy(order);
    queue_.add(order);
    if (!order.is_range()) return pump();
    range_came_ = true;
    if (!std::exchange(gathering_, true)) gather(gathering_rounds);
}

void Scheduler::gather(int rounds_left) {
    if (!std::exchange(range_came_, false) || rounds_left == 0) {
        gathering_ = false;
        return pump();
    }
    run_on_network_after(http_, gathering_period, bound_to(weak_from_this(), [=](Scheduler& self) {
                             self.gather(rounds_left - 1);
                         }));
}

void Scheduler::withdraw(Order& order) {
    queue_.remove(order);
    if (Transfer* transfer = std::exchange(order.transfer, nullptr)) transfer->withdraw(order);
    order.arrival.reset();
    order.request.companion = {};
}

void Scheduler::pump() {
    while (!gathering_) {
        unsigned queued = 0;
        unsigned startable = 0;
        wants_room_ = true;
        for (std::size_t lane = 0; lane < priority_count; ++lane) {
            if (queue_.empty(static_cast<Priority>(lane))) continue;
            queued |= 1U << lane;
            if (may_start(static_cast<Priority>(lane))) startable |= 1U << lane;
        }
        if (queued == 0) wants_room_ = false;
        if (startable == 0) return;
        start(picker_.pick(startable));
    }
}

/// Lower priorities may fill either limit, but then leave a quarter more to this one.
bool Scheduler::may_start(Priority priority) const noexcept {
    const auto fits = [](std::uint64_t all, std::uint64_t own_and_above, std::uint64_t limit) {
        return all < limit || own_and_above <= (limit - 1) / 4;
    };
    const auto requests_from = [this](Priority lowest) {
        const std::span lanes = std::span(requests_).subspan(index_of(lowest));
        return std::accumulate(lanes.begin(), lanes.end(), 0U);
    };
    return fits(requests_from(Priority::low), requests_from(priority), max_requests_) &&
           fits(held_from(Priority::low), held_from(priority), window_);
}

std::uint64_t Scheduler::held_from(Priority lowest) const noexcept {
    const std::span lanes = std::span(held_).subspan(index_of(lowest));
    return std::accumulate(lanes.begin(), lanes.end(), std::uint64_t{0});
}

void Scheduler::start(Priority priority) {
    std::vector<Ref<Order>> orders =
        queue_.take(priority, {merging_.max_gap, std::min(merging_.max_size, window_ / 4)});
    for (const Ref<Order>& order : orders) {
        const std::uint64_t size =
            order->is_range() ? order->request.size : order->known_size.value_or(typical_size_);
        order->arrival = std::make_unique<Arrival>();
        order->arrival->lease = std::make_unique<Lease>(*this, priority, size);
    }
    ++requests_[index_of(priority)];
    if (orders.front()->is_range()) {
        start_range_transfer(shared_from_this(), std::move(orders));
    } else {
        start_file_transfer(shared_from_this(), std::move(orders.front()));
    }
}

HttpRequest Scheduler::http_request(const std::string& url, Priority priority) const {
    HttpRequest request(url);
    request.headers = headers_;
    request.priority = priority;
    request.max_bytes = UINT64_MAX;  // Transfers apply the limits of loads.
    return request;
}

Result<Buffer> Scheduler::allocate(std::uint64_t size) const {
    return allocate_for_file(size, SIZE_MAX, *http_.client()->buffers);
}

void Scheduler::resize(Order& order, std::uint64_t size) {
    order.arrival->lease = std::make_unique<Lease>(*this, order.priority, size);
}

bool Scheduler::has_room_or_queues(Order& order, std::uint64_t size) {
    typical_size_ = typical_size_ - typical_size_ / 8 + size / 8;
    const std::uint64_t guess = order.arrival->lease->bytes();
    const std::uint64_t others = held_from(order.priority) - guess;
    if (order.known_size || size <= guess || others / 2 < window_) return true;
    order.known_size = size;
    order.transfer = nullptr;
    order.arrival.reset();
    queue_.add(order);
    return false;
}

void Scheduler::deliver(Order& order) noexcept {
    if (std::exchange(order.transfer, nullptr) != nullptr) last_answer_ = Clock::now();
    Arrival& arrival = *order.arrival;
    // The end of a pack is not read before its start has come, and so must not keep that waiting.
    if (arrival.body.empty() || !order.request.part.empty()) arrival.lease.reset();
    arrival.companion = std::exchange(order.request.companion, {});
    order.set(std::move(order.arrival));
}

void Scheduler::answer_from_copy(Order& order) {
    order.arrival = std::make_unique<Arrival>(Arrival{.kind = Arrival::Kind::use_copy});
    deliver(order);
}

void Scheduler::refuse(Order& order, const Error& error) {
    const Transfer* transfer = std::exchange(order.transfer, nullptr);
    order.arrival.reset();
    if (is_unreachable(error)) {
        if (last_answer_ < transfer->started) on_outage(error, Clock::now() - transfer->started);
        if (order.request.has_copy) return answer_from_copy(order);
    }
    order.request.companion = {};
    order.set(fail(error));
}

/// Finding it out again for each file would make playing offline crawl.
void Scheduler::on_outage(const Error& cause, Clock::duration time_to_find_out) {
    if (time_to_find_out > 250ms) {
        resting_until_ = Clock::now() + std::min<Clock::duration>(8 * time_to_find_out, 1min);
    }
    for (const Ref<Order>& order : queue_.take_those_with_copies()) answer_from_copy(*order);
    // A status may be about that one file.
    if (cause.status() != 0) return;
    const Error error = cause.about("not requested, as the server cannot be reached");
    for (const Ref<Order>& order : queue_.take_all()) order->set(fail(error));
}

void Scheduler::on_transfer_ended(const Transfer& transfer) {
    --requests_[index_of(transfer.priority)];
    // Later, since a shutdown ends each transfer inside the call that starts it.
    run_on_network(*http_.dispatcher(),
                   bound_to(weak_from_this(), [](Scheduler& self) { self.pump(); }));
}

}  // namespace hitchless::detail::remote
