#pragma once

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/branches.hpp>
#include <hitchless/core/waits.hpp>

/// Tasks that await `work` and cut it short. Each gives a `Result<T>` whether `work` gives `T` or
/// `Result<T>`, and holds `work` as `when_all` does.
namespace hitchless {
namespace detail {

/// Ends with `code` if `limit` ends before `work`. A time limit starts last, so that work that is
/// ready still counts. A cancellation starts first, so that work that is unwanted never runs.
template <ErrorCode code, class Work, class Limit, class Value = ValueOf<OutcomeOf<Work>>>
Task<Result<Value>> cut_short(Work work, Limit limit) {
    std::optional<ItemFrom<Failures::propagate, Work>> value;
    std::optional<ItemFrom<Failures::keep, Limit>> limit_reached;
    Branches branches(co_await ThisStrand(), Ending::first);
    if constexpr (code == ErrorCode::cancelled) branches.add<Failures::keep>(limit, limit_reached);
    branches.add<Failures::propagate>(work, value);
    if constexpr (code != ErrorCode::cancelled) branches.add<Failures::keep>(limit, limit_reached);
    co_await branches;
    if (!value) co_return fail(branches.failure().value_or(Error(code)));
    if constexpr (std::is_void_v<Value>) {
        co_return Result<>();
    } else {
        co_return std::move(*value);
    }
}

/// Unlike `until`, this keeps its turn ahead of the frame and timer waits that begin after it.
template <class Predicate>
Task<> check_each_frame(Predicate predicate) {
    while (!predicate()) co_await next_frame();
}

}  // namespace detail

/// Fails with `timed_out` if `limit`, such as `real_delay(5s)` or `frames(10)`, ends first.
template <Awaitable Work, Awaitable Limit>
[[nodiscard("a task does nothing until it is awaited or spawned")]] auto timeout(Work&& work,
                                                                                 Limit&& limit) {
    return detail::combined<Work, Limit>("timeout", detail::cut_short<ErrorCode::timed_out>(
                                                        detail::hold(std::forward<Work>(work)),
                                                        detail::hold(std::forward<Limit>(limit))));
}

/// Fails with `timed_out` once `limit` of game time has passed.
template <Awaitable Work, class Rep, class Period>
[[nodiscard("a task does nothing until it is awaited or spawned")]] auto timeout(
    Work&& work, std::chrono::duration<Rep, Period> limit) {
    return timeout(std::forward<Work>(work), delay(limit));
}

/// Fails with `cancelled` if `signal`, such as an event or another task, ends first in any way.
template <Awaitable Work, Awaitable Signal>
[[nodiscard("a task does nothing until it is awaited or spawned")]] auto cancel_on(
    Work&& work, Signal&& signal) {
    return detail::combined<Work, Signal>(
        "cancel_on",
        detail::cut_short<ErrorCode::cancelled>(detail::hold(std::forward<Work>(work)),
                                                detail::hold(std::forward<Signal>(signal))));
}

/// Fails with `cancelled` once `predicate()` is true. It is asked before `work` starts, and then in
/// each tick before `work` can resume from a frame, timer, condition or end-of-frame wait.
template <Awaitable Work, std::invocable Predicate>
[[nodiscard("a task does nothing until it is awaited or spawned")]] auto cancel_if(
    Work&& work, Predicate&& predicate) {
    Task<> check =
        detail::check_each_frame<std::decay_t<Predicate>>(std::forward<Predicate>(predicate));
    return detail::combined<Work, Predicate>(
        "cancel_if", detail::cut_short<ErrorCode::cancelled>(detail::hold(std::forward<Work>(work)),
                                                             std::move(check).unnamed()));
}

}  // namespace hitchless
