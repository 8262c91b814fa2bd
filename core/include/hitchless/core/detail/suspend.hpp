#pragma once

#include <cstdint>

#include <hitchless/core/detail/dispatch.hpp>
#include <hitchless/core/detail/strand.hpp>

/// What awaiters ask of the runner. Each `wait_` function is for `await_suspend` of the running
/// strand; cancelling the strand undoes it.
namespace hitchless::detail {

/// `awaited` describes the wait, as in "an event", and must outlive it.
void wait_in(Strand& strand, WaitList& list, const char* awaited) noexcept;
void wait_frames(Strand& strand, std::int64_t count);
/// `deadline` must be later than `game_time(strand)`.
void wait_until_game_time(Strand& strand, Duration deadline);
void wait_real_time(Strand& strand, Duration duration);
void wait_for_condition(Strand& strand, Condition& condition) noexcept;
void wait_for_fixed_step(Strand& strand) noexcept;
void wait_for_end_of_frame(Strand& strand) noexcept;

/// Queues `turn` behind the budgeted work; running it should wake the strand.
void wait_for_budget(Strand& strand, MainWork& turn) noexcept;
/// Moves the turns for which `strand` and its branches are waiting.
void reprioritize_turns(Strand& strand, Priority priority) noexcept;
/// Ends a slice of budgeted work, and says whether another as long fits in this tick.
bool budget_left(Strand& strand) noexcept;

/// These follow the pause and time scale of the strand's scope.
Duration game_time(const Strand& strand) noexcept;
Duration frame_delta(const Strand& strand) noexcept;
Duration fixed_step_length(const Strand& strand) noexcept;

/// Runs tasks side by side on behalf of the strand that owns it, and cancels them when destroyed.
struct Join {
    explicit Join(Strand& strand) noexcept : owner(strand) {}
    Join(const Join&) = delete;
    Join& operator=(const Join&) = delete;
    ~Join() { cancel_branches(); }

    /// Takes over `task`. Branches start in order, depth first, once the owner has suspended and
    /// before any other task runs.
    void add_branch(TaskFrame& task);

    /// Needs at least one branch. The owner resumes, before any other branch does, when the last
    /// branch ends, when one throws, or when one ends after setting `decided`.
    void wait() noexcept;

    void cancel_branches() noexcept;

    Strand& owner;
    IntrusiveList<Strand, Membership> branches;
    bool decided = false;
};

}  // namespace hitchless::detail
