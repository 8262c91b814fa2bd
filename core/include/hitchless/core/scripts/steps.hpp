#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/fragile_temporary.hpp>
#include <hitchless/core/scripts/detail/recordable.hpp>
#include <hitchless/core/time.hpp>

/// What a script awaits, beside `delay`, `frames`, `next_frame`, a `Checkpoint` and other scripts.
/// Callbacks run on the thread that ticks the machine. A `label` goes into the fingerprint, so that
/// a snapshot is refused once a patch has put another step in this one's place.
namespace hitchless {

template <class Callback>
struct [[nodiscard("co_await it")]] Act {
    Callback callback;
    std::string_view label;
};

/// Calls `callback(context)` now, and never again after a restore.
template <class Callback>
detail::MarkedFor<Act<std::decay_t<Callback>>, Callback> act(std::string_view label,
                                                             Callback&& callback) {
    return Act<std::decay_t<Callback>>{std::forward<Callback>(callback), label};
}

template <class Callback>
auto act(Callback&& callback) {
    return act({}, std::forward<Callback>(callback));
}

template <class Callback>
struct [[nodiscard("co_await it")]] Ask {
    Callback callback;
    std::string_view label;
};

/// Like `act`, and gives what `callback(context)` returns. A restore gives the same answer again.
template <class Callback>
detail::MarkedFor<Ask<std::decay_t<Callback>>, Callback> ask(std::string_view label,
                                                             Callback&& callback) {
    return Ask<std::decay_t<Callback>>{std::forward<Callback>(callback), label};
}

template <class Callback>
auto ask(Callback&& callback) {
    return ask({}, std::forward<Callback>(callback));
}

template <class Predicate>
struct [[nodiscard("co_await it")]] ScriptUntil {
    Predicate predicate;
};

/// Goes on at once if `predicate(context)` is true, and otherwise asks it once per tick.
template <class Predicate>
    requires(!std::invocable<Predicate>)
detail::MarkedFor<ScriptUntil<std::decay_t<Predicate>>, Predicate> until(Predicate&& predicate) {
    return ScriptUntil<std::decay_t<Predicate>>{std::forward<Predicate>(predicate)};
}

template <class Predicate>
struct [[nodiscard("co_await it")]] UntilOrAfter {
    Predicate predicate;
    Duration limit;
};

/// The first of `until(predicate)` and `delay(limit)`. Gives true if it was the predicate, which
/// also wins a tie.
template <class Predicate, class Rep, class Period>
detail::MarkedFor<UntilOrAfter<std::decay_t<Predicate>>, Predicate> until_or_after(
    Predicate&& predicate, std::chrono::duration<Rep, Period> limit) {
    return UntilOrAfter<std::decay_t<Predicate>>{std::forward<Predicate>(predicate),
                                                 to_duration(limit)};
}

template <class Callback>
struct [[nodiscard("co_await it")]] EachTick {
    Callback callback;
};

/// Calls `callback(context, delta)` in each later tick until it returns true. However long that
/// takes, it is one step in the record.
template <class Callback>
detail::MarkedFor<EachTick<std::decay_t<Callback>>, Callback> each_tick(Callback&& callback) {
    return EachTick<std::decay_t<Callback>>{std::forward<Callback>(callback)};
}

struct [[nodiscard("co_await it")]] SteadyDelay {
    Duration duration;
};

/// Like `delay`, but counts from when the timed wait before it was due rather than from the tick
/// that noticed, so a series never drifts. It goes on at once if that time has already passed.
template <class Rep, class Period>
SteadyDelay steady_delay(std::chrono::duration<Rep, Period> duration) noexcept {
    return {to_duration(duration)};
}

}  // namespace hitchless
