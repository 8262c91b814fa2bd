#pragma once

#include <functional>
#include <memory>

#include <hitchless/core/detail/dispatch.hpp>
#include <hitchless/core/runtime.hpp>

namespace asio {
class io_context;
}

namespace hitchless::detail {

/// Two Asio contexts. The workers' runs jobs below the main thread's priority. The network's has
/// one thread of its own, at normal priority, so that no job can delay a socket or a timer.
///
/// Destroying the pool waits for running jobs and abandons the queued ones.
class Pool {
public:
    Pool(Dispatcher& dispatcher, unsigned workers, WorkerPriority priority);
    ~Pool();

    unsigned workers() const noexcept;
    asio::io_context& network() noexcept;

    /// Calls `beat` on the network thread about once per `period`. Call it at most once.
    void start_heartbeat(Duration period, std::function<void()> beat);

private:
    class Threads;
    std::unique_ptr<Threads> threads_;
};

}  // namespace hitchless::detail
