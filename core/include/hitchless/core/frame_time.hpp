#pragma once

#include <chrono>
#include <coroutine>

#include <hitchless/core/detail/suspend.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless {

/// Reads one of the clocks of the awaiting task's scope, without suspending.
template <class Reading, Reading (*read)(const detail::Strand&) noexcept>
struct [[nodiscard("co_await it")]] ClockReading {
    struct Awaiter : std::suspend_never {
        Reading await_resume() const noexcept { return reading; }

        Reading reading;
    };

    static Awaiter awaiter(detail::Strand& strand) noexcept { return {{}, read(strand)}; }
};

/// Gives the game time that this tick added to the task's scope, with its time scale applied.
inline ClockReading<Duration, detail::frame_delta> frame_delta() noexcept {
    return {};
}

/// Gives the game time of the task's scope, which follows its pauses and time scale.
inline ClockReading<Duration, detail::game_time> game_time() noexcept {
    return {};
}

/// For arithmetic on a duration. Any thread.
constexpr float seconds(Duration duration) noexcept {
    return static_cast<float>(std::chrono::duration<double>(duration).count());
}

namespace detail {
inline float frame_seconds(const Strand& strand) noexcept {
    return seconds(frame_delta(strand));
}
}  // namespace detail

/// `frame_delta()` in seconds, as in `position += speed * co_await frame_seconds()`.
inline ClockReading<float, detail::frame_seconds> frame_seconds() noexcept {
    return {};
}

}  // namespace hitchless
