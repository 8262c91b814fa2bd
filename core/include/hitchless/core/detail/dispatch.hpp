#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string_view>

#include <hitchless/core/detail/guarded.hpp>
#include <hitchless/core/detail/intrusive_list.hpp>
#include <hitchless/core/log.hpp>
#include <hitchless/core/priority.hpp>

/// How work crosses between the main thread and the workers. An operation's state is its own queue
/// node, so crossing takes no lock and allocates nothing.
namespace hitchless::detail {

/// A runtime's two queues. Shared, because promises and handles may outlive their runtime.
class Dispatcher;

/// A step for the main thread, run under the budget. Exactly one of the two methods is called.
class MainWork : public ListNode<MainWork> {
public:
    /// An exception is reported through the log hook.
    virtual void run_on_main() = 0;

    /// The runtime has shut down. Called on any thread.
    virtual void abandon_on_main() noexcept = 0;

    Priority main_priority = Priority::normal;

protected:
    ~MainWork() = default;
};

/// Bounds the bytes that a family of jobs holds: none of them starts while the limit is reached.
class Throttle {
public:
    explicit Throttle(std::size_t limit) noexcept : limit_(limit > 0 ? limit : 1) {}

    // Sequentially consistent: a worker that finds the throttle shut goes to sleep, and must not
    // miss both the release and the wake-up that follows it.
    std::size_t held() const noexcept { return held_; }
    bool open() const noexcept { return held_ < limit_; }
    void hold(std::size_t bytes) noexcept { held_ += bytes; }
    void release(std::size_t bytes, Dispatcher& dispatcher) noexcept;

private:
    std::size_t limit_;
    std::atomic<std::size_t> held_{0};
};

/// Work for a worker. Exactly one of the two methods is called for each submission.
class Job : public ListNode<Job> {
public:
    virtual void run_on_worker() noexcept = 0;

    /// The runtime is shutting down and its workers have gone. Called on any thread.
    virtual void abandon_on_worker() noexcept = 0;

    Priority job_priority = Priority::normal;
    bool frees_memory = false;  ///< It then goes before all others, whatever their priority.
    const Throttle* throttle = nullptr;  ///< Must outlive the job.

protected:
    ~Job() = default;
};

/// Any thread. `work` runs in a tick that begins after this call.
void deliver(Dispatcher& dispatcher, MainWork& work) noexcept;

/// Main thread. Sets the priority of `work`, and moves it if it is queued. No other thread may set
/// its priority, though one may be delivering it.
void reprioritize(Dispatcher& dispatcher, MainWork& work, Priority priority) noexcept;

/// Any thread.
void submit(Dispatcher& dispatcher, Job& job) noexcept;

/// Any thread. Runs `job` on the network thread instead of a worker, in the order of submission
/// and whatever its priority. It must not block.
void submit_to_network(Dispatcher& dispatcher, Job& job) noexcept;

/// Whether the caller is the thread that last ticked.
bool on_main_thread(const Dispatcher& dispatcher) noexcept;

/// Main thread. Calls a game's callback and reports what it throws; does nothing after shutdown.
void call_back(Dispatcher& dispatcher, CallRef callback) noexcept;

/// Main thread.
void log(Dispatcher& dispatcher, LogLevel level, std::string_view message) noexcept;

}  // namespace hitchless::detail
