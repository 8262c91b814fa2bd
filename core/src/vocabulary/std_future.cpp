#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>

#include <hitchless/core/std_future.hpp>

#include "runtime_parts.hpp"

namespace hitchless::detail {
namespace {

/// One timer for all that is polled on a network thread. It runs only while there is something.
class Poller final : public asio::io_context::service {
public:
    static inline asio::io_context::id id;

    explicit Poller(asio::io_context& network) : service(network), timer_(network) {}

    void add(Polled& polled) {
        if (waiting_.empty()) poll_soon();
        waiting_.push_back(polled);
    }

private:
    void poll_soon() {
        timer_.expires_after(std::chrono::milliseconds(1));
        timer_.async_wait([this](asio::error_code) { poll(); });
    }

    void poll() {
        IntrusiveList<Job> jobs = waiting_.take_all();
        while (auto* polled = static_cast<Polled*>(jobs.pop_front())) {
            polled->ready() ? polled->finish() : add(*polled);
        }
    }

    void shutdown() override {
        while (Job* job = waiting_.pop_front()) job->abandon_on_worker();
    }

    asio::steady_timer timer_;
    IntrusiveList<Job> waiting_;
};

}  // namespace

void Polled::start_polling(Runtime& runtime) noexcept {
    network_ = &runtime.parts().network;
    submit_to_network(*runtime.dispatcher(), *this);
}

void Polled::run_on_worker() noexcept {
    ready() ? finish() : asio::use_service<Poller>(*network_).add(*this);
}

Error error_from_std_future(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const std::future_error& error) {
        if (error.code() != std::future_errc::broken_promise) return error_from(exception);
        return {ErrorCode::cancelled, "the std::promise was dropped without a result"};
    } catch (...) {
        return error_from(exception);
    }
}

}  // namespace hitchless::detail
