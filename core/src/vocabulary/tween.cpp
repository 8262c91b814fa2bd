#include <algorithm>
#include <limits>

#include <hitchless/core/detail/suspend.hpp>
#include <hitchless/core/tween.hpp>

namespace hitchless {

bool Tween::step(const detail::Strand& strand) noexcept {
    if (progress_ == 1) return false;
    const Duration now = detail::game_time(strand);
    if (!start_) start_ = now;
    const Duration elapsed = now - *start_;
    if (elapsed >= length_) {
        progress_ = 1;
    } else {
        // Rounding must not end a long tween early.
        constexpr float nearly_one = 1 - std::numeric_limits<float>::epsilon() / 2;
        const double exact = std::chrono::duration<double, std::nano>(elapsed) / length_;
        progress_ = std::clamp(static_cast<float>(exact), progress_, nearly_one);
    }
    return true;
}

}  // namespace hitchless
