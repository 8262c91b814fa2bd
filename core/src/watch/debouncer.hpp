#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include <hitchless/core/time.hpp>

#include "platform/change_feed.hpp"

namespace hitchless::detail {

/// Turns the many notices of one save into one report, after the last of them.
class Debouncer {
public:
    static constexpr Duration quiet_after_close = std::chrono::milliseconds(200);

    /// For a writer that never closes its file.
    static constexpr Duration quiet_while_open = std::chrono::seconds(5);

    void note(const std::string& path, platform::Change change, Duration now) {
        due_[path] =
            now + (change == platform::Change::writing ? quiet_while_open : quiet_after_close);
    }

    bool empty() const noexcept { return due_.empty(); }

    std::vector<std::string> take_settled(Duration now) {
        std::vector<std::string> settled;
        std::erase_if(due_, [&](const auto& change) {
            if (change.second <= now) settled.push_back(change.first);
            return change.second <= now;
        });
        return settled;
    }

private:
    std::map<std::string, Duration> due_;
};

}  // namespace hitchless::detail
