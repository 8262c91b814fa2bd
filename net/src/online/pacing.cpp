#include "online/pacing.hpp"

#include <algorithm>
#include <cmath>

#include <hitchless/core/timeout.hpp>

namespace hitchless::detail {

Pacing::Hurry::Hurry(Pacing& pacing) noexcept : pacing_(pacing) {
    ++pacing.hurries_;
    pacing.try_now();
}

Pacing::Pacing(const OnlineOptions& options)
    : first_retry_(options.first_retry),
      longest_retry_(options.longest_retry),
      event_delay_(options.event_delay),
      jitter_(static_cast<std::minstd_rand::result_type>(
          std::chrono::steady_clock::now().time_since_epoch().count())) {}

Task<> Pacing::back_off(int failures, Error error) {
    last_failure_ = std::move(error);
    using Seconds = std::chrono::duration<double>;
    const int doublings = std::min(failures - 1, hurries_ > 0 ? 1 : 64);
    const Seconds most = std::min<Seconds>(first_retry_ * std::exp2(doublings), longest_retry_);
    return wait(to_duration(most * std::uniform_real_distribution(0.5, 1.0)(jitter_)));
}

Task<> Pacing::gather() {
    if (hurries_ == 0) co_await wait(event_delay_);
}

Task<> Pacing::wait(Duration duration) {
    co_await cancel_on(real_delay(duration), now_.next());
    // Many lanes may have been waiting.
    co_await yield_if_over_budget();
}

}  // namespace hitchless::detail
