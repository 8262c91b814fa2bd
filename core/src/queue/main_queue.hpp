#pragma once

#include <hitchless/core/detail/dispatch.hpp>
#include <hitchless/core/time.hpp>

#include "platform/threads.hpp"
#include "queue/budget.hpp"
#include "queue/inbox.hpp"
#include "queue/priority_lanes.hpp"

namespace hitchless::detail {

/// The way to the main thread. `push` is for any thread, and all else for the main thread.
class MainQueue {
public:
    void push(MainWork& work) noexcept {
        switch (inbox_.push(work)) {
            case Pushed::queued: break;
            case Pushed::wake_consumer: wake_up_.post(); break;
            case Pushed::refused: work.abandon_on_main(); break;
        }
    }

    /// Admits what was pushed before this call; later pushes wait for the next one. Putting a
    /// flood of work in order may itself take several ticks' budgets.
    void admit(Budget& budget);

    /// Puts `work` behind what was admitted, where it stays until it is popped or destroyed.
    void requeue(MainWork& work) noexcept { admitted_[work.main_priority].push_back(work); }

    void reprioritize(MainWork& work, Priority priority) noexcept {
        // Work in the inbox is not linked, and is sorted by its new priority when admitted.
        if (std::exchange(work.main_priority, priority) == priority || !work.linked()) return;
        work.unlink();
        requeue(work);
    }

    /// Null when nothing admitted is left.
    MainWork* pop() noexcept {
        const unsigned occupied = admitted_.occupied();
        return occupied == 0 ? nullptr : admitted_[picker_.pick(occupied)].pop_front();
    }

    /// Sleeps unless there is work. No push ends the first `undisturbed` of `timeout`.
    void wait_for_work(Duration timeout, Duration undisturbed) noexcept;

    /// Abandons all work, now and from now on.
    void close() noexcept;

private:
    /// Sorts a bounded share of `unsorted_`; true once all of it is in `admitted_`.
    bool sort_some() noexcept;

    Inbox<MainWork> inbox_;
    alignas(Inbox<MainWork>) platform::Semaphore wake_up_;
    Inbox<MainWork>::Batch unsorted_;
    PriorityLanes<MainWork> sorted_;
    PriorityLanes<MainWork> admitted_;
    LanePicker picker_;
};

}  // namespace hitchless::detail
