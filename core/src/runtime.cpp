#include <hitchless/core/runtime.hpp>

#include "queue/dispatcher.hpp"
#include "runtime_parts.hpp"

namespace hitchless {

Runtime::Runtime(RuntimeOptions options)
    : dispatcher_(std::make_shared<detail::Dispatcher>()),
      parts_(std::make_unique<detail::RuntimeParts>(dispatcher_, options)) {
    dispatcher_->log_hook = std::move(options.log);
    if (options.slow_step > Duration::zero()) {
        parts_->pool->start_heartbeat(detail::StepWatch::heartbeat_period(options.slow_step),
                                      [&runner = parts_->runner] { runner.heartbeat(); });
    }
}

Runtime::~Runtime() {
    if (parts_->runner.ticking()) detail::misuse("a runtime was destroyed from inside its tick");
    dispatcher_->stopped = true;
    parts_->runner.root_scope().close();
    parts_->pool.reset();
    dispatcher_->to_main.close();
    parts_->buffers->close();
    dispatcher_->log_hook = nullptr;
    detail::trim_frames();
}

void Runtime::run_tick(Duration delta) {
    parts_->runner.tick(delta);
}

void Runtime::wait_for_work(Duration timeout) {
    if (parts_->runner.ticking()) detail::misuse("wait_for_work() was called from inside a tick");
    dispatcher_->to_main.wait_for_work(to_duration(timeout));
}

Duration Runtime::time() const noexcept {
    return parts_->runner.root_schedule().clock.now;
}

std::int64_t Runtime::frame() const noexcept {
    return parts_->runner.root_schedule().clock.frame;
}

unsigned Runtime::workers() const noexcept {
    return parts_->workers;
}

BufferAllocator& Runtime::buffers() const noexcept {
    return *parts_->buffers;
}

}  // namespace hitchless
