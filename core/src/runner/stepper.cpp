#include "runner/stepper.hpp"

#include <string>

#include "queue/dispatcher.hpp"
#include "runner/strand_name.hpp"

namespace hitchless::detail {
namespace {

/// Tasks that keep waking each other go on in the next tick after this many rounds.
constexpr int max_wake_rounds = 1024;

bool waits_for_other_work(Wait wait) noexcept {
    return wait == Wait::signal || wait == Wait::join || wait == Wait::condition;
}

[[gnu::noinline]] void destroy_frames(Strand& strand) noexcept {
    strand.failure.emplace(ErrorCode::cancelled);
    strand.wait = Wait::transfer;
    while (TaskFrame* frame = strand.innermost) {
        strand.innermost = frame->caller;
        frame->handle.destroy();
    }
}

[[gnu::noinline]] void report_exception(Strand& root, Dispatcher& dispatcher) {
    root.cancelling = true;  // The log hook may try to cancel it.
    root.failure = error_from(std::exchange(root.exception, nullptr));
    const std::string subject = "task \"" + std::string(display_name(root)) + "\" threw";
    log(dispatcher, LogLevel::error, root.failure->about(subject).message());
}

}  // namespace

Stepper::Stepper(Dispatcher& dispatcher, const RealClock& clock, Duration slow_step)
    : dispatcher_(dispatcher),
      profiler_(dispatcher.profiler()),
      watch_(dispatcher, clock, slow_step) {}

void Stepper::begin_tick(Duration real_now, Resumes resumes) noexcept {
    resumes_ = resumes;
    watch_.begin_tick(real_now);
    attention.store(true, std::memory_order_relaxed);
    woken_.append(put_off_);
}

// Flattened: a short task spends as long on the calls between these functions as in them.
[[gnu::flatten]] void Stepper::resume_due(FrameList& list) {
    const std::size_t due = list.due();
    sweeping_ = &list;
    for (std::size_t slot = 0; slot < due; ++slot) {
        const std::coroutine_handle<> handle = list.handle(slot);
        if (!handle) continue;
        sweep_slot_ = slot;
        handle.resume();
        if (attention.load(std::memory_order_relaxed)) [[unlikely]] {
            sweeping_ = nullptr;
            finish_step(&list.strand(slot));
            resume_woken();
            sweeping_ = &list;
        }
    }
    sweeping_ = nullptr;
}

void Stepper::resume_due_one_by_one(FrameList& list) {
    const std::size_t due = list.due();
    for (std::size_t slot = 0; slot < due; ++slot) {
        if (list.handle(slot)) resume(list.strand(slot));
    }
}

void Stepper::resume(Strand& strand) {
    step(strand);
    resume_woken();
}

void Stepper::poll(Strand& strand) {
    // The predicate is the game's code, and may cancel its own task.
    running_ = &strand;
    bool holds = true;
    try {
        holds = strand.condition->holds();
    } catch (...) {
        strand.exception = std::current_exception();
    }
    watch_.end_step(*strand.root);
    running_ = nullptr;
    if (holds || strand.root->cancelling) return resume(strand);
    strand.schedule->conditions.push_back(strand);
    resume_woken();
}

void Stepper::wake(Strand& strand) noexcept {
    strand.begin_wait(Wait::woken);
    woken_.push_back(strand);
}

void Stepper::start_branches(Join& join) noexcept {
    WaitList outer_branches = starting_.take_all();
    for (Strand& branch : join.branches) {
        branch.wait = Wait::transfer;
        starting_.push_back(branch);
    }
    starting_.append(outer_branches);
}

void Stepper::cancel(Strand& root) noexcept {
    if (std::exchange(root.cancelling, true)) return;
    if (running() != nullptr && running()->root == &root) {
        attention.store(true, std::memory_order_relaxed);
    } else {
        end(root);
    }
}

void Stepper::end(Strand& strand) noexcept {
    strand.cancelling = true;
    strand.schedule->remove(strand);
    strand.ListNode<Membership>::unlink();
    if (strand.innermost != nullptr) destroy_frames(strand);
    strand.wait = Wait::ended;
    notify_all(strand.end_waiters);
    strand.release();
}

void Stepper::heartbeat() noexcept {
    watch_.request_check();
    attention.store(true, std::memory_order_relaxed);
}

void Stepper::step(Strand& strand) {
    strand.wait = Wait::transfer;
    finish_step(&strand);
}

void Stepper::finish_step(Strand* strand) {
    while (strand != nullptr) {
        running_ = strand;
        if (profiler_ != nullptr && strand->root->supervisor != nullptr) [[unlikely]] {
            run_as_zone(*strand);
        } else {
            run_until_it_waits(*strand);
        }
        attention.store(watch_.times_every_step(), std::memory_order_relaxed);
        watch_.end_step(*strand->root);
        running_ = nullptr;
        strand = settle(*strand);
        if (strand == nullptr) strand = static_cast<Strand*>(starting_.pop_front());
    }
}

void Stepper::run_until_it_waits(Strand& strand) {
    while (strand.wait == Wait::transfer && strand.innermost != nullptr &&
           !strand.root->cancelling) {
        strand.wait = Wait::next_frame;
        strand.innermost->handle.resume();
    }
}

[[gnu::noinline]] void Stepper::run_as_zone(Strand& strand) {
    const Strand& root = *strand.root;
    const ProfileZone zone(profiler_, "slice", display_name(root), root.supervisor->span());
    run_until_it_waits(strand);
}

/// Files a strand that has just suspended. Returns a strand that must run next, if any.
Strand* Stepper::settle(Strand& strand) {
    if (strand.innermost == nullptr) return finish(strand);
    if (strand.root->cancelling) {
        end(*strand.root);
    } else if (strand.wait == Wait::next_frame) {
        strand.schedule->next_frame.keep(strand);
    } else {
        strand.schedule->next_frame.remove(strand);
        strand.waiting_since = strand.schedule->clock.now;
        if (strand.supervisor != nullptr && waits_for_other_work(strand.wait)) {
            strand.supervisor->on_blocked();
        }
    }
    return nullptr;
}

Strand* Stepper::finish(Strand& strand) {
    if (Join* join = strand.branch_of) {
        Strand& owner = join->owner;
        if (strand.exception) {
            owner.exception = std::exchange(strand.exception, nullptr);
            join->decided = true;
        }
        end(strand);
        if (!join->decided && !join->branches.empty() && !owner.root->cancelling) return nullptr;
        owner.wait = Wait::transfer;
        return &owner;
    }
    if (strand.exception) report_exception(strand, dispatcher_);
    end(strand);
    return nullptr;
}

[[gnu::noinline]] void Stepper::resume_woken_in_rounds() {
    for (int round = 0; round < max_wake_rounds && !woken_.empty(); ++round) {
        WaitList strands = woken_.take_all();
        while (auto* strand = static_cast<Strand*>(strands.pop_front())) {
            if (strand->schedule->pace.paused) {
                strand->schedule->woken_while_paused.push_back(*strand);
            } else if (resumes_ == Resumes::supervised && strand->root->supervisor == nullptr) {
                put_off_.push_back(*strand);
            } else {
                step(*strand);
            }
        }
    }
    put_off_.append(woken_);
}

}  // namespace hitchless::detail
