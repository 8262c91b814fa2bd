#pragma once

#include <chrono>
#include <coroutine>

#include <hitchless/core/detail/suspend.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless {

/// Reads one of the clocks of the awaiting task's scope, without suspending.
template <Duration (*read)(const detail::Strand&) noexcept>
struct [[nodiscard("co_await it")]] ClockReading {
    struct Awaiter : std::suspend_never {
        Duration await_resume() const noexcept { return reading; }

        Duration reading;
    };

    static Awaiter awaiter(detail::Strand& strand) noexcept { return {{}, read(strand)}; }
};

/// Gives the game time that this tick added to the task's scope, with its time scale applied.
inline ClockReading<detail::frame_delta> frame_delta() noexcept {
    return {};
}

/// Gives the game time of the task's scope, which follows its pauses and time scale.
inline ClockReading<detail::game_time> game_time() noexcept {
    return {};
}

/// For arithmetic such as `position += speed * seconds(co_await frame_delta())`. Any thread.
constexpr float seconds(Duration duration) noexcept {
    return static_cast<float>(std::chrono::duration<double>(duration).count());
}

}  // namespace hitchless
