// The queue to the main thread. Each contender carries pointers to the same ready-made operations,
// from producer threads to a consumer that drains in order.
#include <array>
#include <latch>
#include <mutex>
#include <span>
#include <thread>

#include <concurrentqueue/concurrentqueue.h>

#include "queue/inbox.hpp"
#include "support/harness.hpp"

namespace {

using hitchless::detail::Inbox;
using hitchless::detail::IntrusiveList;
using hitchless::detail::ListNode;

struct Operation : ListNode<Operation> {
    std::size_t result = 0;
};

class Ours {
public:
    void push(Operation& operation) { inbox_.push(operation); }
    void drain(auto handle) {
        IntrusiveList<Operation> in_order = inbox_.take().take_in_order();
        while (const Operation* operation = in_order.pop_front()) handle(*operation);
    }

private:
    Inbox<Operation> inbox_;
};

class Moodycamel {
public:
    void push(Operation& operation) { queue_.enqueue(&operation); }
    void drain(auto handle) {
        std::array<Operation*, 256> batch{};
        while (const std::size_t count = queue_.try_dequeue_bulk(batch.data(), batch.size())) {
            for (std::size_t index = 0; index < count; ++index) handle(*batch[index]);
        }
    }

private:
    moodycamel::ConcurrentQueue<Operation*> queue_;
};

class MutexAndSwap {
public:
    void push(Operation& operation) {
        const std::scoped_lock lock(mutex_);
        filling_.push_back(&operation);
    }
    void drain(auto handle) {
        {
            const std::scoped_lock lock(mutex_);
            filling_.swap(draining_);
        }
        for (const Operation* operation : draining_) handle(*operation);
        draining_.clear();
    }

private:
    std::mutex mutex_;
    std::vector<Operation*> filling_;
    std::vector<Operation*> draining_;
};

template <class Queue>
double nanoseconds_each(Queue& queue, std::vector<Operation>& operations, std::size_t producers) {
    const std::size_t share = operations.size() / producers;
    std::latch start(static_cast<std::ptrdiff_t>(producers) + 1);
    std::vector<std::jthread> threads;
    threads.reserve(producers);
    for (std::size_t producer = 0; producer < producers; ++producer) {
        threads.emplace_back([&, own = std::span(operations).subspan(producer * share, share)] {
            start.arrive_and_wait();
            for (Operation& operation : own) {
                operation.result = 1;
                queue.push(operation);
            }
        });
    }
    const double seconds = bench::seconds_of([&] {
        start.arrive_and_wait();
        for (std::size_t received = 0; received < operations.size(); std::this_thread::yield()) {
            queue.drain([&](const Operation& operation) { received += operation.result; });
        }
    });
    return seconds * 1e9 / static_cast<double>(operations.size());
}

}  // namespace

int main() {
    std::vector<Operation> operations(1'000'000);
    for (const std::size_t producers : {1U, 4U}) {
        Ours ours;
        Moodycamel moodycamel;
        MutexAndSwap mutex;
        const auto run = [&](auto& queue) {
            return [&] { return nanoseconds_each(queue, operations, producers); };
        };
        bench::heading("Queue push plus drain, producers: " + std::to_string(producers));
        const std::vector<double> cost =
            bench::compare({{"Hitchless", run(ours)},
                            {"moodycamel::ConcurrentQueue", run(moodycamel)},
                            {"a mutex and a swapped vector", run(mutex)}},
                           31, "ns an item");
        bench::at_least("times the better peer", std::min(cost[1], cost[2]) / cost[0], 2);
    }
}
