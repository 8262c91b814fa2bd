#pragma once

#include <hitchless/core/detail/intrusive_list.hpp>

namespace hitchless::detail {

/// A task or a callback that waits for something on the main thread.
class Waiter : public ListNode<Waiter> {
public:
    /// Called once, after the waiter has left its list.
    virtual void notify() noexcept = 0;

protected:
    ~Waiter() = default;
};

using WaitList = IntrusiveList<Waiter>;

/// Notifies those that wait now, in the order in which they came.
inline void notify_all(WaitList& list) noexcept {
    if (list.empty()) return;
    WaitList waiters = list.take_all();
    while (Waiter* waiter = waiters.pop_front()) waiter->notify();
}

}  // namespace hitchless::detail
