#pragma once

#include <atomic>
#include <coroutine>
#include <cstdint>
#include <exception>
#include <optional>

#include <hitchless/core/detail/frame_pool.hpp>
#include <hitchless/core/detail/wait_list.hpp>
#include <hitchless/core/error.hpp>
#include <hitchless/core/priority.hpp>
#include <hitchless/core/profiler.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless::detail {

class MainWork;
struct Join;
struct Schedule;
struct Strand;

/// The part of a task's promise that the runner sees.
struct TaskFrame {
    Strand* strand = nullptr;
    TaskFrame* caller = nullptr;
    std::coroutine_handle<> handle;
    const char* function = nullptr;  ///< Null for the library's own wrappers.
};

/// The part of the runner that inline code touches.
struct RunnerFlag {
    /// Raised by a step that ends in anything but a wait for the next frame. Relaxed throughout:
    /// it guards no data, and is atomic only because the slow-step watchdog raises it too.
    std::atomic<bool> attention{false};
};

enum class Wait : std::uint8_t {
    next_frame,  ///< The default, which is why awaiting the next frame does no work.
    transfer,    ///< Control passes to a child or back to its caller, through the runner.
    frames,
    game_time,
    real_time,
    fixed_step,
    end_of_frame,
    budget,
    condition,
    signal,  ///< In some `WaitList`.
    join,
    woken,
    ended,
};

/// Polled once per tick.
class Condition {
public:
    virtual bool holds() = 0;

protected:
    ~Condition() = default;
};

/// Library code that runs a task as budgeted work, as loaders do for their main-thread stages.
class Supervisor {
public:
    /// The task has begun to wait for other work, rather than for time or the budget.
    virtual void on_blocked() noexcept {}

    /// Replaces the priority at which the task yields.
    virtual Priority priority() const noexcept = 0;

    /// The span that the task's slices work for, or 0.
    virtual ProfileId span() const noexcept { return 0; }

    /// Lets the loaders tell their own supervisors from those of other modules.
    virtual bool supervises_loading() const noexcept { return false; }

protected:
    ~Supervisor() = default;
};

/// Names the list in which a scope or a join holds its strands.
struct Membership;

/// One line of execution: a spawned task, or a branch of a join, with the chain of children that
/// it is awaiting. It owns their frames and waits for one thing at a time. Main thread only.
struct Strand final : Waiter, ListNode<Membership>, Pooled {
    static constexpr std::uint32_t no_slot = UINT32_MAX;

    Strand(RunnerFlag& owner, Schedule& timing, TaskFrame& task) noexcept
        : runner(&owner), schedule(&timing), innermost(&task), name(task.function) {
        task.strand = this;
    }
    ~Strand() {
        if (owns_name) free_name();
    }

    void free_name() noexcept;

    void retain() noexcept { ++references; }
    void release() noexcept {
        if (--references == 0) delete this;
    }

    /// Wakes the strand: it runs before the current tick ends, or else in the next.
    void notify() noexcept override;

    void begin_wait(Wait kind) noexcept {
        wait = kind;
        runner->attention.store(true, std::memory_order_relaxed);
    }

    /// Continues in `frame` once the running coroutine has suspended; null ends the strand.
    /// Going through the runner keeps the stack flat where symmetric transfer is no tail call.
    void transfer_to(TaskFrame* frame) noexcept {
        innermost = frame;
        begin_wait(Wait::transfer);
    }

    void rethrow_if_thrown() {
        if (exception) std::rethrow_exception(std::exchange(exception, nullptr));
    }

    RunnerFlag* runner;
    Schedule* schedule;
    TaskFrame* innermost;
    Strand* root = this;  ///< The spawned task that this is, or is a branch of.
    Join* branch_of = nullptr;
    std::uint32_t references = 1;  ///< Handles, and the runner until the strand ends.
    std::uint32_t frame_slot = no_slot;
    std::uint32_t timer_slot = no_slot;
    Wait wait = Wait::next_frame;
    bool cancelling = false;
    bool owns_name = false;
    const char* name;

    Duration waiting_since{};
    union {
        Condition* condition;   ///< While `wait` is `condition`.
        Join* join;             ///< While `wait` is `join`.
        MainWork* turn;         ///< While `wait` is `budget`.
        const char* awaited{};  ///< While `wait` is `signal`; for the inspector.
    };

    std::exception_ptr exception;  ///< On its way from a child to its caller.
    std::optional<Error> failure;
    WaitList end_waiters;
    Supervisor* supervisor = nullptr;  ///< Of a root; outlives its frames.
};

}  // namespace hitchless::detail
