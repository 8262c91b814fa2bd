#include "queue/main_queue.hpp"

#include <algorithm>

namespace hitchless::detail {

void MainQueue::admit(Budget& budget) {
    if (unsorted_.empty()) unsorted_ = inbox_.take();
    while (!sort_some() && budget.has_room()) continue;
}

bool MainQueue::sort_some() noexcept {
    constexpr int share = 16384;
    for (int count = 0; count < share && !unsorted_.empty(); ++count) {
        MainWork& work = unsorted_.pop_newest();
        sorted_[work.main_priority].push_front(work);
    }
    if (!unsorted_.empty()) return false;
    admitted_.append(sorted_);
    return true;
}

void MainQueue::wait_for_work(Duration timeout, Duration undisturbed) noexcept {
    if (admitted_.occupied() != 0 || !unsorted_.empty() || !inbox_.empty()) return;
    undisturbed = std::min(undisturbed, timeout);
    platform::sleep_for(undisturbed);
    if (!inbox_.begin_sleep()) return;
    // A producer that took the mark will post, and may do so only while this queue exists.
    if (!wake_up_.wait_for(timeout - undisturbed) && !inbox_.cancel_sleep()) wake_up_.wait();
}

void MainQueue::close() noexcept {
    while (!sort_some()) continue;
    unsorted_ = inbox_.close();
    while (!sort_some()) continue;
    while (MainWork* work = pop()) work->abandon_on_main();
}

}  // namespace hitchless::detail
