#include <hitchless/core/detail/suspend.hpp>
#include <hitchless/core/interval.hpp>

namespace hitchless {

Interval::Awaiter Interval::awaiter(detail::Strand& strand) noexcept {
    // A scope's time never runs back, but the interval may have moved to one that is behind.
    const Duration now = detail::game_time(strand);
    if (last_beat_ > now) last_beat_ = now;
    return {*this, strand};
}

bool Interval::Awaiter::await_ready() const noexcept {
    return detail::game_time(strand) - interval.last_beat_ >= interval.period_;
}

void Interval::Awaiter::await_suspend(std::coroutine_handle<> /*task*/) const {
    const Duration next_beat = detail::saturating_add(interval.last_beat_, interval.period_);
    if (next_beat > detail::game_time(strand)) detail::wait_until_game_time(strand, next_beat);
}

std::int64_t Interval::Awaiter::await_resume() const noexcept {
    const std::int64_t beats = (detail::game_time(strand) - interval.last_beat_) / interval.period_;
    interval.last_beat_ += beats * interval.period_;
    return beats;
}

}  // namespace hitchless
