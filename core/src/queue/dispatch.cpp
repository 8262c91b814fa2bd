#include "queue/dispatcher.hpp"
#include "reporting.hpp"

namespace hitchless::detail {

void deliver(Dispatcher& dispatcher, MainWork& work) noexcept {
    dispatcher.to_main.push(work);
}

void reprioritize(Dispatcher& dispatcher, MainWork& work, Priority priority) noexcept {
    dispatcher.to_main.reprioritize(work, priority);
}

void submit(Dispatcher& dispatcher, Job& job) noexcept {
    if (dispatcher.to_workers.push(job) == Pushed::refused) {
        job.abandon_on_worker();
    } else {
        dispatcher.wake_worker();
    }
}

void submit_to_network(Dispatcher& dispatcher, Job& job) noexcept {
    if (dispatcher.to_network.push(job) == Pushed::refused) {
        job.abandon_on_worker();
    } else {
        dispatcher.wake_network();
    }
}

void Throttle::release(std::size_t bytes, Dispatcher& dispatcher) noexcept {
    const std::size_t before = held_.fetch_sub(bytes);
    if (before >= limit_ && before - bytes < limit_) dispatcher.wake_worker();
}

bool on_main_thread(const Dispatcher& dispatcher) noexcept {
    return dispatcher.main_thread.load(std::memory_order_relaxed) == std::this_thread::get_id();
}

void call_back(Dispatcher& dispatcher, CallRef callback) noexcept {
    if (dispatcher.stopped) return;
    if (const std::exception_ptr exception = exception_from(callback)) {
        log(dispatcher, LogLevel::error, error_from(exception).about("a callback threw").message());
    }
}

void log(Dispatcher& dispatcher, LogLevel level, std::string_view message) noexcept {
    if (dispatcher.stopped) return;
    if (dispatcher.log_hook) return dispatcher.log_hook(level, message);
    log_to_standard_error(level, message);
}

}  // namespace hitchless::detail
