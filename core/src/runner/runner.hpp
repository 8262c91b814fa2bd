#pragma once

#include <list>
#include <memory>

#include <hitchless/core/runtime.hpp>

#include "queue/budget.hpp"
#include "queue/main_queue.hpp"
#include "runner/schedule.hpp"
#include "runner/scope_state.hpp"
#include "runner/stepper.hpp"

namespace hitchless::detail {

/// The order of a tick, and the schedules and scopes that it serves. Main thread only.
class Runner : public Stepper {
public:
    Runner(Dispatcher& dispatcher, const RuntimeOptions& options);

    static Runner& of(const Strand& strand) noexcept {
        return static_cast<Runner&>(*strand.runner);
    }

    /// With `Resumes::supervised`, the game's tasks and clocks stand still.
    void tick(Duration delta, Resumes resumes);
    bool ticking() const noexcept { return ticking_; }

    Budget& budget() noexcept { return budget_; }
    MainQueue& queue() noexcept { return queue_; }
    Duration fixed_step() const noexcept { return fixed_step_; }

    /// The scope that all others are nested in. It runs at the pace of the ticks.
    ScopeState& root_scope() noexcept { return *root_scope_; }
    Schedule& root_schedule() noexcept { return schedules_.front(); }
    Schedule& supervised_schedule() noexcept { return *std::next(schedules_.begin()); }

    /// Notified when the current tick, or else the next, has run its last task.
    WaitList& after_tick() noexcept { return after_tick_; }

    /// A new schedule that shows the same time as `model`. Between ticks only.
    Schedule& add_schedule(const Schedule& model);

    /// Has `scope` apply its pause and scale before the next tick.
    void request_retime(ScopeState& scope) noexcept;

private:
    void update_schedules();
    void run_budgeted_work();
    void run_fixed_steps(Schedule& schedule);
    void run_frame(Schedule& schedule, Duration real_now);
    void poll_conditions(Schedule& schedule);
    void resume_all(WaitList& strands);

    Dispatcher& dispatcher_;
    MainQueue& queue_;
    Budget budget_;
    Duration fixed_step_;
    std::list<Schedule> schedules_{2};
    WaitList after_tick_;
    IntrusiveList<ScopeState, Retiming> to_retime_;
    std::shared_ptr<ScopeState> root_scope_;
    bool ticking_ = false;
};

}  // namespace hitchless::detail
