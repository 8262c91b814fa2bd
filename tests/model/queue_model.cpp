// Runs the queue's own code in every interleaving, under Relacy's model of C++ memory. Each model
// runs again without its releases, and without its acquires, and must then fail.
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <iostream>

#include "queue/bell_latch.hpp"
#include "queue/inbox.hpp"

namespace {

enum class Weakened : std::uint8_t { nothing, releases, acquires };
Weakened weakened = Weakened::nothing;

// These two come before Relacy, which defines the names of the orders as macros.
bool releases(std::memory_order order) {
    return weakened != Weakened::releases &&
           (order == std::memory_order_release || order == std::memory_order_acq_rel);
}

bool acquires(std::memory_order order) {
    return weakened != Weakened::acquires &&
           (order == std::memory_order_acquire || order == std::memory_order_acq_rel);
}

}  // namespace

#include <relacy/relacy.hpp>

namespace {

using hitchless::detail::BellLatch;
using hitchless::detail::Inbox;
using hitchless::detail::ListNode;
using hitchless::detail::Pushed;

rl::memory_order checked(std::memory_order order) {
    if (releases(order)) return acquires(order) ? rl::mo_acq_rel : rl::mo_release;
    return acquires(order) ? rl::mo_acquire : rl::mo_relaxed;
}

/// As much of `std::atomic` as the queue uses.
template <class T>
class CheckedAtomic {
public:
    explicit CheckedAtomic(T value) { value_(RL_INFO).store(value, rl::mo_relaxed); }

    T load(std::memory_order order) const { return value_(RL_INFO).load(checked(order)); }
    T exchange(T value, std::memory_order order) {
        return value_(RL_INFO).exchange(value, checked(order));
    }
    bool compare_exchange_strong(T& expected, T value, std::memory_order order) {
        return value_(RL_INFO).compare_exchange_strong(expected, value, checked(order));
    }
    bool compare_exchange_weak(T& expected, T value, std::memory_order success,
                               std::memory_order failure) {
        return value_(RL_INFO).compare_exchange_weak(expected, value, checked(success),
                                                     checked(failure));
    }

private:
    rl::atomic<T> value_;
};

struct Item : ListNode<Item> {
    rl::var<int> payload;  ///< Relacy reports any access to it that is not ordered.
};

}  // namespace

template <>
struct hitchless::detail::InboxHead<Item> {
    using Type = CheckedAtomic<ListNode<Item>*>;
};

namespace {

struct Mailroom {
    Pushed send(unsigned number) {
        items.at(number).payload(RL_INFO) = 1 << number;
        return inbox.push(items.at(number));
    }

    void receive(Inbox<Item>::Batch batch) {
        while (!batch.empty()) {
            const int payload = batch.pop_newest().payload(RL_INFO);
            RL_ASSERT((received & payload) == 0);
            received |= payload;
        }
    }

    Inbox<Item> inbox;
    std::array<Item, 2> items;
    int received = 0;
};

constexpr unsigned consumer = 2;

struct ItemsArriveOnceAndWhole : rl::test_suite<ItemsArriveOnceAndWhole, 3>, Mailroom {
    void thread(unsigned number) {
        if (number != consumer) return static_cast<void>(send(number));
        receive(inbox.take());
        receive(inbox.take());
    }

    void after() {
        receive(inbox.take());
        RL_ASSERT(received == 0b11);
    }
};

struct TheRefusedSeeTheShutdown : rl::test_suite<TheRefusedSeeTheShutdown, 3>, Mailroom {
    void thread(unsigned number) {
        if (number == consumer) {
            shut_down(RL_INFO) = true;
            return receive(inbox.close());
        }
        if (send(number) != Pushed::refused) return;
        RL_ASSERT(shut_down(RL_INFO));
        refused |= 1 << number;
    }

    void after() { RL_ASSERT((received ^ refused) == 0b11); }

    rl::var<bool> shut_down{false};
    int refused = 0;
};

struct ASleeperIsWokenOnce : rl::test_suite<ASleeperIsWokenOnce, 3>, Mailroom {
    void thread(unsigned number) {
        if (number != consumer) {
            if (send(number) == Pushed::wake_consumer) ++wake_ups;
            return;
        }
        if (inbox.begin_sleep() && !inbox.cancel_sleep()) ++wake_ups_awaited;
        receive(inbox.take());
    }

    void after() { RL_ASSERT(wake_ups == wake_ups_awaited); }

    int wake_ups = 0;
    int wake_ups_awaited = 0;
};

/// A worker that the bell woke answers it and looks for work, while a producer makes some. The
/// work stands for an opened throttle or a queued job, and is read with no ordering of its own.
struct NoWorkIsLeftUnrung : rl::test_suite<NoWorkIsLeftUnrung, 2> {
    void before() {
        work(RL_INFO).store(false, rl::mo_relaxed);
        latch.press();
    }

    void thread(unsigned number) {
        if (number == 0) {
            work(RL_INFO).store(true, rl::mo_relaxed);
            rang_again = latch.press();
        } else {
            latch.answer();
            found = work(RL_INFO).load(rl::mo_relaxed);
        }
    }

    void after() { RL_ASSERT(found || rang_again); }

    BellLatch<CheckedAtomic<bool>> latch;
    rl::atomic<bool> work;
    bool rang_again = false;
    bool found = false;
};

template <class Model>
bool holds_only_with_its_orders(const char* name) {
    bool as_expected = true;
    for (const Weakened part : {Weakened::nothing, Weakened::releases, Weakened::acquires}) {
        weakened = part;
        std::ostream silence(nullptr);
        rl::test_params search;
        search.search_type = rl::fair_full_search_scheduler_type;
        search.output_stream = part == Weakened::nothing ? &std::cout : &silence;
        search.progress_stream = &silence;
        const bool held = rl::simulate<Model>(search);
        std::printf("%s, weakening %d: %s after %d executions\n", name, static_cast<int>(part),
                    held ? "held" : "failed", static_cast<int>(search.stop_iteration));
        as_expected = as_expected && held == (part == Weakened::nothing);
    }
    return as_expected;
}

}  // namespace

int main() {
    const bool all_hold = holds_only_with_its_orders<ItemsArriveOnceAndWhole>("push") &&
                          holds_only_with_its_orders<TheRefusedSeeTheShutdown>("close") &&
                          holds_only_with_its_orders<ASleeperIsWokenOnce>("sleep") &&
                          holds_only_with_its_orders<NoWorkIsLeftUnrung>("bell");
    return all_hold ? 0 : 1;
}
