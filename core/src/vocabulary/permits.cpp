#include <hitchless/core/detail/permits.hpp>
#include <hitchless/core/detail/suspend.hpp>

namespace hitchless::detail {

Permits::Claim::~Claim() {
    if (granted_) permits_.give();
}

bool Permits::Claim::await_ready() noexcept {
    granted_ = permits_.try_take();
    return granted_ || permits_.closed_;
}

void Permits::Claim::await_suspend(std::coroutine_handle<> /*task*/) noexcept {
    permits_.line_.push_back(*this);
    wait_in(strand_, parked_, awaited_);
}

bool Permits::try_take() noexcept {
    if (free_ == 0) return false;
    --free_;
    return true;
}

void Permits::give() noexcept {
    if (Claim* first = line_.pop_front()) {
        first->granted_ = true;
        notify_all(first->parked_);
    } else {
        ++free_;
    }
}

void Permits::close() noexcept {
    closed_ = true;
    while (Claim* claim = line_.pop_front()) notify_all(claim->parked_);
}

}  // namespace hitchless::detail
