#pragma once

#include <condition_variable>
#include <mutex>

namespace hitchless::test {

/// Holds other threads at a chosen point until the test lets them go.
class Gate {
public:
    /// Blocks while the gate is shut.
    void pass() {
        std::unique_lock lock(mutex_);
        ++arrivals_;
        changed_.notify_all();
        changed_.wait(lock, [&] { return open_; });
    }

    void wait_for_arrivals(int count = 1) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return arrivals_ >= count; });
    }

    void open() {
        const std::scoped_lock lock(mutex_);
        open_ = true;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    int arrivals_ = 0;
    bool open_ = false;
};

}  // namespace hitchless::test
