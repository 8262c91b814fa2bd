#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include <hitchless/core/allocator.hpp>
#include <hitchless/core/buffer.hpp>
#include <hitchless/core/detail/call_work.hpp>
#include <hitchless/core/detail/fragile_temporary.hpp>
#include <hitchless/core/detail/unique.hpp>
#include <hitchless/core/future.hpp>
#include <hitchless/core/log.hpp>
#include <hitchless/core/priority.hpp>
#include <hitchless/core/profiler.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless {

namespace detail {
struct RuntimeParts;
}

enum class WorkerPriority : bool {
    below_main_thread,  ///< Workers get little time while other threads keep every core busy.
    normal,             ///< For tools and servers, which have no frame to protect.
};

struct RuntimeOptions {
    /// Threads that read and decode. 0 means one per core but one, and from 2 to 16.
    unsigned workers = 0;

    /// Main-thread time per tick for work that I/O causes: completions and the tasks that they
    /// wake, posted calls, upload slices and releases. At least one step runs each tick.
    Duration budget = std::chrono::milliseconds(2);

    WorkerPriority worker_priority = WorkerPriority::below_main_thread;

    /// The game time between resumptions from `fixed_step()`.
    Duration fixed_step = std::chrono::milliseconds(20);

    /// A task that runs this long without suspending is named in the log. 0 turns that off.
    Duration slow_step = std::chrono::milliseconds(16);

    /// Released buffers are kept for reuse up to this size, since fresh memory is slow to touch.
    std::size_t spare_buffer_bytes = std::size_t{64} << 20;

    /// Empty writes to standard error.
    LogHook log{};

    /// Supplies the memory of all buffers, and gets each back soon after its release: no spares are
    /// kept. Empty takes it from the system.
    std::shared_ptr<AllocatorHook> allocator{};

    /// Such as a `TraceRecorder`. Kept alive until the runtime, its futures and its buffers are
    /// gone.
    std::shared_ptr<ProfilerHook> profiler{};

    /// Real time as the main thread sees it, for the budget and real-time waits. Empty reads the
    /// steady clock; tests supply their own.
    std::function<Duration()> clock{};
};

/// The pool, the queue back from it, and the runner of tasks. The thread that calls `tick` is the
/// main thread; it also destroys the runtime.
///
/// Destroying it cancels all tasks, waits for the jobs that workers have started, and ends every
/// future that it was working on. Calls that were posted but have not run are dropped.
class Runtime {
public:
    explicit Runtime(RuntimeOptions options = {});
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime();

    /// Advances game time by `delta` and runs one frame of work. Not from inside a tick.
    template <class Rep, class Period>
    void tick(std::chrono::duration<Rep, Period> delta) {
        run_tick(to_duration(delta));
    }

    /// Sleeps until the next tick has budgeted work, or for `timeout`. For tools and loading loops
    /// that have no frame rate to keep. Main thread, outside a tick.
    void wait_for_work(Duration timeout);

    /// Blocks until a future, a load or a batch is done, and gives what `co_await` would. For
    /// start-up code: inside a tick it fails instead of blocking. Meanwhile it runs budgeted work,
    /// posted calls and callbacks too, but the game's tasks and game time stand still.
    template <class Pending>
    auto wait(Pending pending) -> decltype(pending.take()) {
        const auto waited = block_until([&] { return pending.done(); });
        if (!waited) return fail(waited.error());
        return pending.take();
    }

    /// Calls `function()` on a worker and destroys it there. It may return `T` or `Result<T>`, and
    /// what it throws becomes an error. It must own what it touches, since the task that awaits it
    /// may be cancelled while it runs. Any thread.
    template <std::invocable Function>
    [[nodiscard("dropping the future cancels the work; await it or call detach()")]]
    detail::MarkedFor<Future<detail::RunValue<Function>>, Function> run(
        Function&& function, Priority priority = Priority::normal) {
        auto* call = new detail::WorkerCall<std::decay_t<Function>>(
            dispatcher_, std::forward<Function>(function), priority);
        Future<detail::RunValue<Function>> future(*call);
        detail::submit(*dispatcher_, *call);
        return future;
    }

    /// Calls `function()` on the main thread, under the budget, in a tick that begins after this
    /// call. Calls from one thread keep their order. Any thread.
    template <std::invocable Function>
    void post(Function&& function) {
        detail::deliver(*dispatcher_, *new detail::PostedCall<std::decay_t<Function>>(
                                          std::forward<Function>(function)));
    }

    /// The sum of all deltas so far, and the number of ticks begun. Main thread.
    Duration time() const noexcept;
    std::int64_t frame() const noexcept;

    unsigned workers() const noexcept;

    /// Recycles buffers. It takes a lock, so allocate from it on workers only.
    BufferAllocator& buffers() const noexcept;

    /// For a game's own `ProfileZone`s. Null unless the options gave one. Any thread.
    ProfilerHook* profiler() const noexcept { return profiler_; }

    /// For the library.
    const std::shared_ptr<detail::Dispatcher>& dispatcher() const noexcept { return dispatcher_; }
    detail::RuntimeParts& parts() const noexcept { return *parts_; }

private:
    void run_tick(Duration delta);
    Result<> block_until(const std::function<bool()>& done);

    std::shared_ptr<detail::Dispatcher> dispatcher_;
    ProfilerHook* profiler_;
    detail::Unique<detail::RuntimeParts> parts_;
};

namespace detail {

/// Main thread. The supervisor of the task that is running now, or null.
Supervisor* running_supervisor(const Runtime& runtime) noexcept;

/// Main thread. Notifies `waiter` when the current tick, or else the next, has run its last task.
void notify_after_tick(const Runtime& runtime, Waiter& waiter) noexcept;

}  // namespace detail
}  // namespace hitchless
