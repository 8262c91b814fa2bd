#pragma once

#include <chrono>
#include <memory>
#include <string_view>
#include <vector>

#include "http/stream.hpp"
#include "remote/order.hpp"

namespace hitchless::detail::remote {

/// One request, and the orders that it serves. It gives each back to the scheduler as soon as that
/// has its answer, and ends with `Scheduler::on_transfer_ended`. Network thread.
class Transfer : public HttpReceiver {
public:
    /// Nobody wants `order` any more. The request stops if it was the last.
    virtual void withdraw(Order& order) noexcept = 0;

    Priority priority = Priority::normal;
    std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

void start_file_transfer(std::shared_ptr<Scheduler> scheduler, Ref<Order> order);

/// `orders` are sorted by offset.
void start_range_transfer(std::shared_ptr<Scheduler> scheduler, std::vector<Ref<Order>> orders);

/// Notes the ETag of `head`, and whether its body may be cached.
void describe(Arrival& arrival, const StreamHead& head);

/// The cause alone.
Error pack_was_replaced();

}  // namespace hitchless::detail::remote
