#include "runner/scope_state.hpp"

#include "runner/runner.hpp"

namespace hitchless::detail {

ScopeState::ScopeState(ScopeState& parent, Timing timing) noexcept
    : runner_(parent.runner_), schedule_(nullptr), timing_(timing) {
    if (runner_ == nullptr) return;
    parent_ = &parent;
    schedule_ = &inherited_schedule();
    parent.nested_.push_back(*this);
}

void ScopeState::cancel_all() noexcept {
    const std::shared_ptr<ScopeState> keep_alive = shared_from_this();
    ++cancellations_under_way_;
    // Any destructor may destroy any scope, so no iterator is kept across a cancellation. Each
    // visit rotates the list by one, and a whole turn restores its order.
    std::size_t left = 0;
    for ([[maybe_unused]] const ScopeState& scope : nested_) ++left;
    for (; left > 0 && !nested_.empty(); --left) {
        ScopeState& scope = *nested_.pop_back();
        nested_.push_front(scope);
        scope.cancel_all();
    }
    while (Strand* task = tasks_.pop_back()) Stepper::of(*task).cancel(*task);
    --cancellations_under_way_;
}

void ScopeState::close() noexcept {
    cancel_all();
    detach();
}

void ScopeState::detach() noexcept {
    while (ScopeState* scope = nested_.pop_back()) scope->detach();
    ListNode<ScopeState>::unlink();
    ListNode<Retiming>::unlink();
    if (std::exchange(owns_schedule_, false)) schedule_->retired = true;
    runner_ = nullptr;
    schedule_ = nullptr;
    parent_ = nullptr;
}

bool ScopeState::empty() const noexcept {
    for (const ScopeState& scope : nested_) {
        if (!scope.empty()) return false;
    }
    return tasks_.empty();
}

void ScopeState::set_pace(Pace pace) noexcept {
    if (pace.paused == pace_.paused && pace.scale == pace_.scale) return;
    pace_ = pace;
    if (runner_ != nullptr) runner().request_retime(*this);
}

void ScopeState::retime() {
    Schedule& inherited = inherited_schedule();
    const Schedule* before = schedule_;
    if (!owns_schedule_) {
        owns_schedule_ = pace_.paused || pace_.scale != 1;
        schedule_ = owns_schedule_ ? &runner().add_schedule(*schedule_) : &inherited;
    }
    if (schedule_ != before) {
        for (Strand& task : tasks_) schedule_->adopt(task);
    }
    if (owns_schedule_) {
        schedule_->pace = {inherited.pace.scale * pace_.scale,
                           inherited.pace.paused || pace_.paused};
        if (!schedule_->pace.paused) runner().wake_all(schedule_->woken_while_paused);
    }
    for (ScopeState& scope : nested_) scope.retime();
}

Runner& ScopeState::runner() const noexcept {
    return static_cast<Runner&>(*runner_);
}

Schedule& ScopeState::inherited_schedule() const noexcept {
    return timing_ == Timing::independent ? runner().root_schedule() : *parent_->schedule_;
}

}  // namespace hitchless::detail
