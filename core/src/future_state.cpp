#include <hitchless/core/detail/future_state.hpp>

#include "reporting.hpp"

namespace hitchless::detail {

const Error& already_taken_error() noexcept {
    static const Error& error = lasting_error(
        ErrorCode::invalid_argument,
        "another waiter took this future's value, which cannot be copied; share it through a "
        "std::shared_ptr or read it with result()");
    return error;
}

void FutureCore::publish() noexcept {
    retain();
    deliver(*dispatcher_, *this);
}

void FutureCore::settle() noexcept {
    // Release: pairs with `done`.
    done_.store(true, std::memory_order_release);
    notify_all(waiters);
    release();
}

}  // namespace hitchless::detail
