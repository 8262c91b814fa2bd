#pragma once

#include <chrono>
#include <functional>
#include <utility>

#include <hitchless/core/time.hpp>

namespace hitchless::detail {

/// The steady clock, or the one that a game has put in its place.
class RealClock {
public:
    explicit RealClock(std::function<Duration()> custom = {}) : custom_(std::move(custom)) {}

    Duration now() const {
        return custom_ ? custom_() : Duration(std::chrono::steady_clock::now().time_since_epoch());
    }

private:
    std::function<Duration()> custom_;
};

}  // namespace hitchless::detail
