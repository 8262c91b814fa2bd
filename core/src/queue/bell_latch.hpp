#pragma once

#include <atomic>

namespace hitchless::detail {

/// Whether a doorbell is ringing. While its threads are all busy none answers, so the bell stays
/// ringing and submitting costs no system call. The model checker supplies its own `Flag`.
template <class Flag = std::atomic<bool>>
class BellLatch {
public:
    /// Any thread, after it has queued a job. True if the caller must ring.
    ///
    /// Acquire-release: pairs with `answer`. Whichever comes second sees what the other did first,
    /// so either that thread finds the new job or the bell rings again.
    bool press() noexcept { return !ringing_.exchange(true, std::memory_order_acq_rel); }

    /// One of those threads, before it looks for jobs.
    void answer() noexcept { ringing_.exchange(false, std::memory_order_acq_rel); }

    /// Relaxed: only a hint.
    bool ringing() const noexcept { return ringing_.load(std::memory_order_relaxed); }

private:
    Flag ringing_{false};
};

}  // namespace hitchless::detail
