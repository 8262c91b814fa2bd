#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/fragile_temporary.hpp>
#include <hitchless/core/detail/guarded.hpp>
#include <hitchless/core/promise.hpp>

namespace hitchless {

/// The callback that `from_callback` hands out. It may be copied, called and dropped on any thread,
/// also after the runtime has gone. Only the first call counts.
template <class T = void>
class Completion {
public:
    explicit Completion(Promise<T> promise) noexcept : promise_(std::move(promise)) {}

    /// Takes a value, a `Result<T>` or `fail(...)`.
    void operator()(Result<T> result) const noexcept { promise_.set(std::move(result)); }

    /// Makes the value from the arguments, such as a `std::pair` from two.
    template <class... Arguments>
        requires(sizeof...(Arguments) > 1 && std::is_constructible_v<T, Arguments...>)
    void operator()(Arguments&&... arguments) const {
        promise_.set(T(std::forward<Arguments>(arguments)...));
    }

    void operator()() const noexcept
        requires std::is_void_v<T>
    {
        promise_.set();
    }

    /// False once nothing waits for the result: time to stop working.
    bool wanted() const noexcept { return promise_.wanted(); }

private:
    Promise<T> promise_;
};

/// Calls `start(Completion<T>)` now, on this thread, and gives a future for what the completion is
/// called with. If every copy of it is dropped uncalled, the future ends as cancelled. What `start`
/// throws, or a failed `Result` that it returns, becomes the future's error. Any thread.
template <class T = void, std::invocable<Completion<T>> Start>
[[nodiscard("await the future, or the result is lost")]]
detail::MarkedFor<Future<T>, Start> from_callback(Runtime& runtime, Start&& start) {
    const Promise<T> promise(runtime);
    Future<T> future = promise.future();
    const auto started = detail::guarded([&] { return start(Completion<T>(promise)); });
    if (!started) promise.set(fail(started.error()));
    return future;
}

}  // namespace hitchless
