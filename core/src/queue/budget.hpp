#pragma once

#include <utility>

#include "real_clock.hpp"

namespace hitchless::detail {

/// How much real time this tick may still spend on budgeted work.
class Budget {
public:
    Budget(Duration per_tick, RealClock clock)
        : per_tick_(to_duration(per_tick)), clock_(std::move(clock)) {}

    const RealClock& clock() const noexcept { return clock_; }

    /// When `begin_tick` or `has_room` was last called.
    Duration slice_start() const noexcept { return slice_start_; }

    void begin_tick() {
        slice_start_ = clock_.now();
        deadline_ = saturating_add(slice_start_, per_tick_);
        spent_ = false;
    }

    /// Ends a slice of work, and says whether another as long would still fit. Looking ahead keeps
    /// even slices from overshooting. Once false, it stays false until the next tick.
    bool has_room() {
        const Duration now = clock_.now();
        const Duration slice = now - std::exchange(slice_start_, now);
        spent_ = spent_ || now >= deadline_ || slice > deadline_ - now;
        return !spent_;
    }

private:
    Duration per_tick_;
    RealClock clock_;
    Duration slice_start_{};
    Duration deadline_{};
    bool spent_ = false;
};

}  // namespace hitchless::detail
