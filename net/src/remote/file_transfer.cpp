#include <algorithm>

#include "http/fields.hpp"
#include "remote/scheduler.hpp"

namespace hitchless::detail::remote {
namespace {

/// Serves an order with one whole response: a loose file, or the start or end of a pack.
class FileTransfer final : public Transfer {
public:
    FileTransfer(std::shared_ptr<Scheduler> scheduler, Ref<Order> order)
        : scheduler_(std::move(scheduler)), order_(std::move(order)) {
        priority = order_->priority;
        order_->transfer = this;
    }

    static void start(const std::shared_ptr<FileTransfer>& self) {
        const Request& asked = self->order_->request;
        HttpRequest request = self->scheduler_->http_request(asked.url, self->priority);
        if (!asked.part.empty()) request.headers.set("Range", asked.part);
        if (!asked.etag.empty()) request.headers.set("If-None-Match", asked.etag);
        self->call_ = stream_http(self->scheduler_->http(), std::move(request), self);
    }

private:
    void withdraw(Order& /*order*/) noexcept override {
        order_ = {};
        call_.cancel();
    }

    Result<> on_head(StreamHead head) override {
        if (!order_) return fail(ErrorCode::cancelled);
        if (Result<> file = check_not_a_page(head, order_->request.url); !file) return file;
        size_ = 0;
        Arrival& arrival = *order_->arrival;
        describe(arrival, head);
        if (!order_->request.part.empty()) {
            const std::optional<ContentRange> range = content_range_of(head.headers);
            if (head.status != 206 || head.compressed || !range || !is_the_part(*range)) {
                answer(Arrival::Kind::no_ranges);
                return fail(ErrorCode::cancelled);
            }
            arrival.file_size = *range->total;
            expected_ = range->last + 1 - range->first;
            return reserve(*expected_);
        }
        if (head.status != 200 && head.status != 203) {
            return fail(Error::from_status(
                head.status, "the server answered HTTP " + std::to_string(head.status)));
        }
        if (!head.length) return {};
        if (*head.length <= order_->request.max_bytes &&
            !scheduler_->has_room_or_queues(*order_, *head.length)) {
            order_ = {};
            return fail(ErrorCode::cancelled);
        }
        return reserve(*head.length);
    }

    /// A part is the first or the last `max_bytes` of the file, or all of a shorter one.
    bool is_the_part(const ContentRange& range) const noexcept {
        const Request& asked = order_->request;
        return range.total &&
               range.last + 1 - range.first ==
                   std::min<std::uint64_t>(*range.total, asked.max_bytes) &&
               (asked.part.starts_with("bytes=-") ? range.last + 1 == *range.total
                                                  : range.first == 0);
    }

    Result<Flow> on_body(std::span<const std::byte> bytes) override {
        if (!order_) return fail(ErrorCode::cancelled);
        scheduler_->on_bytes();
        Buffer& body = order_->arrival->body;
        if (bytes.size() > body.size() - size_) {
            const std::size_t doubled = std::min(2 * body.size(), order_->request.max_bytes);
            const Result<> grown = reserve(std::max(size_ + bytes.size(), doubled));
            if (!grown) return fail(grown.error());
        }
        std::ranges::copy(bytes, body.data() + size_);
        size_ += bytes.size();
        return Flow::taken;
    }

    Result<> reserve(std::uint64_t capacity) {
        const Request& asked = order_->request;
        if (capacity > asked.max_bytes) {
            return fail(ErrorCode::too_large, "it is over the limit of " +
                                                  std::to_string(asked.max_bytes) + " bytes (" +
                                                  asked.limit_name + ')');
        }
        scheduler_->resize(*order_, capacity);
        return scheduler_->allocate(capacity).map([&](Buffer larger) {
            std::copy_n(order_->arrival->body.data(), size_, larger.data());
            order_->arrival->body = std::move(larger);
        });
    }

    Retry on_broken(HttpHeaders& /*headers*/) override { return order_ ? Retry::yes : Retry::no; }

    void on_end(Result<> outcome) noexcept override {
        if (order_) conclude(outcome);
        scheduler_->on_transfer_ended(*this);
        call_ = {};
    }

    void conclude(const Result<>& outcome) {
        const Request& asked = order_->request;
        if (outcome) {
            if (size_ != expected_.value_or(size_)) return answer(Arrival::Kind::no_ranges);
            order_->arrival->body.truncate(size_);
            return scheduler_->deliver(*order_);
        }
        const int status = outcome.error().status();
        if (status == 304 && !asked.etag.empty()) return answer(Arrival::Kind::use_copy);
        if (status == 404 || status == 410) return answer(Arrival::Kind::missing);
        // A part of a compressed file does not decompress.
        if (!asked.part.empty() &&
            (status == 416 || outcome.error().code() == ErrorCode::corrupt)) {
            return answer(Arrival::Kind::no_ranges);
        }
        scheduler_->refuse(*order_, outcome.error());
    }

    void answer(Arrival::Kind kind) {
        *order_->arrival = {.kind = kind};
        scheduler_->deliver(*std::exchange(order_, {}));
    }

    std::shared_ptr<Scheduler> scheduler_;
    Ref<Order> order_;  ///< Null once it has its answer, or has gone elsewhere.
    HttpCall call_;
    std::size_t size_ = 0;
    std::optional<std::uint64_t> expected_;
};

}  // namespace

void start_file_transfer(std::shared_ptr<Scheduler> scheduler, Ref<Order> order) {
    FileTransfer::start(std::make_shared<FileTransfer>(std::move(scheduler), std::move(order)));
}

void describe(Arrival& arrival, const StreamHead& head) {
    arrival.etag = head.headers.find("ETag").value_or("");
    if (!check_field("If-None-Match", arrival.etag)) arrival.etag.clear();
    arrival.may_keep = !head.ends_by_close;
    for (auto [name, value] : head.headers) {
        if (!equal_ignoring_case(name, "Cache-Control")) continue;
        std::ranges::transform(value, value.begin(), ascii_lower);
        if (value.find("no-store") != std::string::npos) arrival.may_keep = false;
    }
}

}  // namespace hitchless::detail::remote
