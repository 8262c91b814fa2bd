#pragma once

#include <concepts>
#include <coroutine>
#include <utility>

#include <hitchless/core/detail/future_state.hpp>
#include <hitchless/core/detail/suspend.hpp>

namespace hitchless {

/// A result that is on its way to the main thread. It ends exactly once, inside a tick or when the
/// runtime shuts down: with a value, an error, or as cancelled.
///
/// Copies share the result. They may be made and dropped on any thread, and dropping the last one
/// cancels work that has not started. All else is for the main thread.
///
/// `co_await` gives a `Result<T>`. Each waiter gets its own copy; a value that cannot be copied
/// goes to the first, and the others get an error that says so.
template <class T = void>
class Future {
public:
    /// No future: only `valid()` and assignment may be used.
    Future() = default;
    explicit Future(detail::FutureState<T>& state) noexcept : state_(&state) {}

    bool valid() const noexcept { return static_cast<bool>(state_); }
    bool done() const noexcept { return state().done(); }

    /// Needs `done()`. Valid while this future lives.
    const Result<T>& result() const noexcept { return done_state().result(); }

    /// Needs `done()`. What `co_await` would give; leaves this future not `valid()`.
    Result<T> take() {
        const Future self = std::move(*this);
        return self.done_state().take();
    }

    /// Ends the future as cancelled for all of its waiters, unless a result is already on its way.
    /// Never waits: work that has started runs on, and its result is dropped.
    void cancel() const noexcept {
        if (state().set(fail(ErrorCode::cancelled))) state().stop_work();
    }

    /// Calls `callback(Result<T>)` inside the tick that ends the future, or the next if it has
    /// ended. The work stays wanted until then. No callback runs once the runtime is destroyed.
    template <std::invocable<Result<T>> Function>
    void then(Function callback) const& {
        Future(*this).then(std::move(callback));
    }

    template <std::invocable<Result<T>> Function>
    void then(Function callback) && {
        detail::FutureState<T>& shared = state();
        auto call = [self = std::move(*this), callback = std::move(callback)]() mutable {
            callback(self.state_->take());
        };
        detail::Callback<decltype(call)>::attach(shared.dispatcher(), shared.done(), shared.waiters,
                                                 std::move(call));
    }

    /// Lets the work finish although nothing will read its result. Any thread.
    void detach() const noexcept { state().detach(); }

    class Awaiter;
    Awaiter awaiter(detail::Strand& strand) const& noexcept { return {strand, *this}; }
    Awaiter awaiter(detail::Strand& strand) && noexcept { return {strand, std::move(*this)}; }

private:
    detail::FutureState<T>& state() const noexcept {
        if (!state_) detail::misuse("this future is empty: it was moved, taken or never assigned");
        return *state_;
    }

    detail::FutureState<T>& done_state() const noexcept {
        if (!done()) detail::misuse("a future has no result until done() is true");
        return *state_;
    }

    detail::Ref<detail::FutureState<T>, detail::KeepWanted> state_;
};

template <class T>
class Future<T>::Awaiter {
public:
    Awaiter(detail::Strand& strand, Future future) noexcept
        : strand_(strand), future_(std::move(future)) {}

    bool await_ready() const noexcept { return future_.done(); }
    void await_suspend(std::coroutine_handle<> /*task*/) const noexcept {
        detail::wait_in(strand_, future_.state_->waiters, "a future");
    }
    Result<T> await_resume() { return future_.take(); }

private:
    detail::Strand& strand_;
    Future future_;
};

}  // namespace hitchless
