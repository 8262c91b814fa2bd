#pragma once

#include <chrono>
#include <cstdint>

namespace hitchless {

/// A length of time, or a point in time as a length since some start.
using Duration = std::chrono::duration<std::int64_t, std::nano>;

namespace detail {

/// The parentheses keep out the `max` macro of a game that has included <windows.h>.
inline constexpr Duration longest_duration = (Duration::max)();

/// For durations that are not negative.
constexpr Duration saturating_add(Duration a, Duration b) noexcept {
    return b > longest_duration - a ? longest_duration : a + b;
}

}  // namespace detail

/// Any `std::chrono` duration as the nearest whole nanoseconds. Negative values and NaN give zero,
/// and values too long to hold give `Duration::max()`.
template <class Rep, class Period>
constexpr Duration to_duration(std::chrono::duration<Rep, Period> duration) noexcept {
    const double nanoseconds = std::chrono::duration<double, std::nano>(duration).count();
    if (!(nanoseconds > 0)) return Duration::zero();
    constexpr Duration longest = detail::longest_duration;
    if (nanoseconds >= static_cast<double>(longest.count())) return longest;
    if constexpr (std::is_convertible_v<decltype(duration), Duration>) {
        return duration;
    } else {
        return std::chrono::round<Duration>(std::chrono::duration<double, std::nano>(nanoseconds));
    }
}

}  // namespace hitchless
