#pragma once

#include <chrono>
#include <cstdint>

namespace hitchless {

/// A length of time, or a point in time as a length since some start.
using Duration = std::chrono::duration<std::int64_t, std::nano>;

/// Any `std::chrono` duration as the nearest whole nanoseconds. Negative values and NaN give zero,
/// and values too long to hold give `Duration::max()`.
template <class Rep, class Period>
constexpr Duration to_duration(std::chrono::duration<Rep, Period> duration) noexcept {
    const double nanoseconds = std::chrono::duration<double, std::nano>(duration).count();
    if (!(nanoseconds > 0)) return Duration::zero();
    if (nanoseconds >= static_cast<double>(Duration::max().count())) return Duration::max();
    if constexpr (std::is_convertible_v<decltype(duration), Duration>) {
        return duration;
    } else {
        return std::chrono::round<Duration>(std::chrono::duration<double, std::nano>(nanoseconds));
    }
}

namespace detail {

/// For durations that are not negative.
constexpr Duration saturating_add(Duration a, Duration b) noexcept {
    return b > Duration::max() - a ? Duration::max() : a + b;
}

}  // namespace detail
}  // namespace hitchless
