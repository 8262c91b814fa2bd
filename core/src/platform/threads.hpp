#pragma once

#include <memory>

#include <hitchless/core/time.hpp>

namespace hitchless::platform {

/// At most 15 characters are kept.
void name_this_thread(const char* name) noexcept;

/// Makes the calling thread give way to the thread that started it.
void lower_this_threads_priority() noexcept;

/// Keeps to short times, which `std::this_thread::sleep_for` does not on Windows.
void sleep_for(Duration time) noexcept;

/// A semaphore whose `post` takes no lock. libstdc++ 12's own can lose a wake-up.
class Semaphore {
public:
    Semaphore();
    ~Semaphore();

    void post() noexcept;
    void wait() noexcept;

    /// False if `timeout` passed first.
    bool wait_for(Duration timeout) noexcept;

private:
    struct Native;
    std::unique_ptr<Native> native_;
};

}  // namespace hitchless::platform
