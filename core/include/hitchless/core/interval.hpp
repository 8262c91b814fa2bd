#pragma once

#include <coroutine>
#include <cstdint>

#include <hitchless/core/detail/strand.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless {

/// Beats at each whole period of game time after it is first awaited, so it never drifts. For one
/// task at a time.
///
/// `co_await` gives the number of beats since it was last awaited, and suspends only if there were
/// none. That is 1 unless a stall, a busy task or a period shorter than a frame let several pass.
class Interval {
public:
    /// A period under a nanosecond counts as one.
    template <class Rep, class Period>
    explicit Interval(std::chrono::duration<Rep, Period> period) noexcept
        : period_(to_duration(period) > Duration(1) ? to_duration(period) : Duration(1)) {}

    // Not copyable, so that a combinator advances this interval and not a copy.
    Interval(Interval&&) noexcept = default;
    Interval& operator=(Interval&&) noexcept = default;

    struct Awaiter {
        bool await_ready() const noexcept;
        void await_suspend(std::coroutine_handle<> task) const;
        std::int64_t await_resume() const noexcept;

        Interval& interval;
        detail::Strand& strand;
    };

    Awaiter awaiter(detail::Strand& strand) noexcept;

private:
    Duration period_;
    /// Ahead of any scope until it is first awaited.
    Duration last_beat_ = detail::longest_duration;
};

}  // namespace hitchless
