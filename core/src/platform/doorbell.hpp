#pragma once

#include <functional>
#include <memory>

namespace asio {
class io_context;
}

namespace hitchless::platform {

/// Wakes a thread of an `io_context`. Unlike `asio::post`, ringing takes no lock, so a worker that
/// is preempted inside Asio cannot hold up the main thread.
class Doorbell {
public:
    Doorbell();
    Doorbell(const Doorbell&) = delete;
    Doorbell& operator=(const Doorbell&) = delete;
    ~Doorbell();

    /// Any thread, with or without a listener.
    void ring() const noexcept;

    /// Calls `on_ring` on a thread of `context` after each ring, and may do so on several at once.
    /// Destroy it after those threads have stopped and before the context.
    class Listener {
    public:
        Listener(const Doorbell& doorbell, asio::io_context& context,
                 std::function<void()> on_ring);
        ~Listener();

    private:
        struct Native;
        std::unique_ptr<Native> native_;
    };

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace hitchless::platform
