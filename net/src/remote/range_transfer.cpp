#include <algorithm>

#include "http/fields.hpp"
#include "remote/scheduler.hpp"

namespace hitchless::detail::remote {
namespace {

/// Serves neighbouring ranges of a pack from one response, each as its last byte passes. After a
/// break, or a response that stops short, it asks for the rest.
class RangeTransfer final : public Transfer, public std::enable_shared_from_this<RangeTransfer> {
public:
    RangeTransfer(std::shared_ptr<Scheduler> scheduler, std::vector<Ref<Order>> orders)
        : scheduler_(std::move(scheduler)),
          orders_(std::move(orders)),
          url_(orders_.front()->request.url),
          file_size_(orders_.front()->request.file_size) {
        priority = orders_.front()->priority;
        for (const Ref<Order>& order : orders_) order->transfer = this;
    }

    void start() {
        HttpRequest request = scheduler_->http_request(url_, priority);
        ask_for_the_rest(request.headers);
        call_ = stream_http(scheduler_->http(), std::move(request), shared_from_this());
    }

private:
    /// Skips the orders that have been delivered or withdrawn.
    bool has_orders() noexcept {
        while (next_ < orders_.size() && orders_[next_]->transfer == nullptr) orders_[next_++] = {};
        return next_ < orders_.size();
    }

    std::uint64_t first_needed() const noexcept {
        return std::max(served_, orders_[next_]->request.offset);
    }

    void ask_for_the_rest(HttpHeaders& headers) {
        end_ = 0;
        for (const Ref<Order>& order : std::span(orders_).subspan(next_)) {
            if (order->transfer != nullptr) end_ = std::max(end_, order->end());
        }
        asked_from_ = first_needed();
        headers.set("Range",
                    "bytes=" + std::to_string(asked_from_) + '-' + std::to_string(end_ - 1));
    }

    void withdraw(Order& /*order*/) noexcept override {
        if (!has_orders()) call_.cancel();
    }

    Result<> on_head(StreamHead head) override {
        if (!has_orders()) return fail(ErrorCode::cancelled);
        if (Result<> file = check_not_a_page(head, url_); !file) return file;
        describe(description_, head);
        // Some caches send the whole file until they have it themselves.
        ContentRange range{.total = head.length};
        if (head.status == 206) {
            const std::optional<ContentRange> given = content_range_of(head.headers);
            if (!given || head.compressed || given->first > first_needed()) {
                return fail(ErrorCode::corrupt, "the server did not send the range that was asked");
            }
            range = *given;
        }
        if (range.total.value_or(file_size_) != file_size_) return fail(pack_was_replaced());
        position_ = range.first;
        return {};
    }

    Result<Flow> on_body(std::span<const std::byte> bytes) override {
        scheduler_->on_bytes();
        const std::uint64_t end = position_ + bytes.size();
        for (std::size_t index = next_; index < orders_.size(); ++index) {
            Order& order = *orders_[index];
            if (order.request.offset >= end) break;
            if (order.transfer != nullptr) fill(order, bytes);
        }
        position_ = end;
        served_ = std::max(served_, end);
        // A response that is complete is left to end, which keeps its connection.
        if (!has_orders() && end != end_) return fail(ErrorCode::cancelled);
        return Flow::taken;
    }

    /// `bytes` start at `position_`.
    void fill(Order& order, std::span<const std::byte> bytes) {
        Arrival& arrival = *order.arrival;
        if (arrival.body.empty()) {
            Result<Buffer> body = scheduler_->allocate(order.request.size);
            if (!body) return scheduler_->refuse(order, body.error());
            arrival.body = std::move(*body);
        }
        const std::uint64_t first = std::max(position_, order.request.offset);
        const std::uint64_t end = std::min(position_ + bytes.size(), order.end());
        std::copy_n(bytes.data() + (first - position_), end - first,
                    arrival.body.data() + (first - order.request.offset));
        if (end < order.end()) return;
        arrival.etag = description_.etag;
        arrival.may_keep = description_.may_keep;
        scheduler_->deliver(order);
    }

    Retry on_broken(HttpHeaders& headers) override {
        if (!has_orders()) return Retry::no;
        const bool gained = served_ > asked_from_;
        ask_for_the_rest(headers);
        return gained ? Retry::after_progress : Retry::yes;
    }

    void on_end(Result<> outcome) noexcept override {
        call_ = {};
        if (has_orders()) {
            if (outcome && served_ > asked_from_) return start();
            const Error error = explain(outcome);
            while (has_orders()) scheduler_->refuse(*orders_[next_], error);
        }
        scheduler_->on_transfer_ended(*this);
    }

    Error explain(const Result<>& outcome) const {
        const std::string name = redacted_url(url_);
        if (outcome) return {ErrorCode::corrupt, name + ": the server sent none of the range"};
        const int status = outcome.error().status();
        const bool is_gone = status == 404 || status == 410 || status == 416;
        return is_gone ? pack_was_replaced().about(name) : outcome.error();
    }

    std::shared_ptr<Scheduler> scheduler_;
    std::vector<Ref<Order>> orders_;
    std::size_t next_ = 0;  ///< Orders before it are null.
    std::string url_;
    std::uint64_t file_size_;
    HttpCall call_;
    Arrival description_;

    // Offsets in the pack.
    std::uint64_t asked_from_ = 0;
    std::uint64_t end_ = 0;
    std::uint64_t position_ = 0;
    std::uint64_t served_ = 0;  ///< The orders have all that they need before it.
};

}  // namespace

void start_range_transfer(std::shared_ptr<Scheduler> scheduler, std::vector<Ref<Order>> orders) {
    std::make_shared<RangeTransfer>(std::move(scheduler), std::move(orders))->start();
}

Error pack_was_replaced() {
    return {ErrorCode::conflict,
            "the pack has been replaced or removed since it was mounted; mount it again"};
}

}  // namespace hitchless::detail::remote
