#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "online/tasks.hpp"

namespace hitchless::detail {

/// One task for each board or slot that has work, so that none waits for another. Main thread.
class Lanes {
public:
    /// Ends once the lane has nothing left to do.
    using Drain = std::function<Task<>(const std::string& lane)>;

    Lanes(OnlineTasks& tasks, const char* name, Drain drain)
        : tasks_(tasks), name_(name), drain_(std::move(drain)) {}

    /// A drain of the lane will begin after this call.
    void wake(const std::string& lane) {
        const auto [entry, added] = woken_.insert_or_assign(lane, true);
        if (added) tasks_.start(run(entry->first, entry->second).unnamed(), name_);
    }

    /// Wakes as many in each tick as the budget allows.
    void wake_all(std::vector<std::string> lanes) {
        if (lanes.size() == 1) return wake(lanes.front());
        if (!lanes.empty()) tasks_.start(wake_in_slices(std::move(lanes)).unnamed(), name_);
    }

private:
    Task<> run(std::string lane, bool& woken) {
        while (std::exchange(woken, false)) co_await drain_(lane);
        woken_.erase(lane);
    }

    Task<> wake_in_slices(std::vector<std::string> lanes) {
        for (const std::string& lane : lanes) {
            wake(lane);
            co_await yield_if_over_budget();
        }
    }

    OnlineTasks& tasks_;
    const char* name_;
    Drain drain_;
    std::unordered_map<std::string, bool> woken_;  // The lanes that have a task.
};

}  // namespace hitchless::detail
