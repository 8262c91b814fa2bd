#pragma once

#include <concepts>
#include <coroutine>
#include <optional>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/fragile_temporary.hpp>
#include <hitchless/core/task.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless {

/// Goes from 0 to 1 over a length of game time, one step a tick:
///
///     for (Tween fade(500ms); co_await fade;) alpha = fade.progress();
///
/// The first step is taken at once, at 0. The last is the only one at exactly 1, and the loop ends
/// in that same tick. A tween of no length takes one step, at 1.
class Tween {
public:
    template <class Rep, class Period>
    explicit Tween(std::chrono::duration<Rep, Period> length) noexcept
        : length_(to_duration(length)) {}

    // Not copyable, so that a combinator advances this tween and not a copy.
    Tween(Tween&&) noexcept = default;
    Tween& operator=(Tween&&) noexcept = default;

    float progress() const noexcept { return progress_; }

    struct Awaiter : std::suspend_always {
        bool await_ready() const noexcept { return !tween.start_ || tween.progress_ == 1; }
        bool await_resume() const noexcept { return tween.step(strand); }

        Tween& tween;
        detail::Strand& strand;
    };

    Awaiter awaiter(detail::Strand& strand) noexcept { return {{}, *this, strand}; }

private:
    bool step(const detail::Strand& strand) noexcept;

    Duration length_;
    std::optional<Duration> start_;
    float progress_ = 0;
};

namespace detail {

template <class Function>
Task<> run_tween(Tween steps, Function apply) {
    while (co_await steps) apply(steps.progress());
}

}  // namespace detail

/// The loop over a `Tween` as a task, to spawn or join: calls `apply(progress)` at each step.
template <class Rep, class Period, std::invocable<float> Function>
[[nodiscard("a task does nothing until it is awaited or spawned")]]
detail::MarkedFor<Task<>, Function> tween(std::chrono::duration<Rep, Period> length,
                                          Function&& apply) {
    return detail::run_tween<std::decay_t<Function>>(Tween(length), std::forward<Function>(apply))
        .shown_as("tween");
}

}  // namespace hitchless
