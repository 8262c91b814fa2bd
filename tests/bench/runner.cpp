// The cost of resuming, sleeping and spawning.
#include <coroutine>
#include <random>

#include <asio/co_spawn.hpp>
#include <asio/detached.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/use_awaitable.hpp>

#include <hitchless/core.hpp>

#include "support/harness.hpp"

namespace {

namespace hl = hitchless;
using namespace std::chrono_literals;

/// The least that a coroutine can be. It owns its frame.
struct Bare {
    struct promise_type {
        Bare get_return_object() {
            return Bare(std::coroutine_handle<promise_type>::from_promise(*this));
        }
        static std::suspend_always initial_suspend() noexcept { return {}; }
        static std::suspend_always final_suspend() noexcept { return {}; }
        static void return_void() {}
        static void unhandled_exception() { std::abort(); }
    };

    explicit Bare(std::coroutine_handle<> frame) : handle(frame) {}
    Bare(Bare&& other) noexcept : handle(std::exchange(other.handle, nullptr)) {}
    ~Bare() {
        if (handle) handle.destroy();
    }

    std::coroutine_handle<> handle;
};

Bare count_bare(std::size_t& count) {
    for (;;) {
        ++count;
        co_await std::suspend_always();
    }
}

hl::Task<> count_frames(std::size_t& count) {
    for (;;) {
        ++count;
        co_await hl::next_frame();
    }
}

/// Nanoseconds for each of the `items` in each of `repeats` calls.
template <class Work>
std::function<double()> nanoseconds_each(int repeats, std::size_t items, Work work) {
    return [=]() mutable {
        const double seconds = bench::seconds_of([&] {
            for (int repeat = 0; repeat < repeats; ++repeat) work();
        });
        return seconds * 1e9 / repeats / static_cast<double>(items);
    };
}

void resume() {
    constexpr std::size_t tasks = 10'000;
    std::vector<std::size_t> our_counts(tasks);
    std::vector<std::size_t> bare_counts(tasks);
    hl::Runtime runtime;
    hl::Scope scope(runtime);
    std::vector<Bare> bare;
    bare.reserve(tasks);
    for (std::size_t& count : bare_counts) bare.push_back(count_bare(count));
    for (std::size_t& count : our_counts) scope.spawn(count_frames(count));

    bench::heading("Resume 10,000 tasks a frame");
    const std::vector<double> cost = bench::compare(
        {{"Hitchless", nanoseconds_each(200, tasks, [&] { runtime.tick(16ms); })},
         {"a bare loop over coroutine handles", nanoseconds_each(200, tasks,
                                                                 [&] {
                                                                     for (const Bare& task : bare)
                                                                         task.handle.resume();
                                                                 })}},
        41, "ns a task");
    bench::require(our_counts == bare_counts, "the same resumptions");
    bench::at_most("times the bare cost", cost[0] / cost[1], 1.5);
}

void sleep() {
    constexpr std::size_t tasks = 100'000;
    struct Polled {
        hl::Duration deadline;
        Bare task;
    };
    std::size_t woken = 0;
    const auto sleeper = [&](hl::Duration length) -> hl::Task<> {
        co_await hl::delay(length);
        ++woken;
    };
    hl::Runtime runtime;
    hl::Scope scope(runtime);
    std::vector<Polled> polled;
    polled.reserve(tasks);
    std::mt19937 random(1);
    while (polled.size() < tasks) {
        const hl::Duration length = 1h + 1ms * (random() % 1'000'000);
        scope.spawn(sleeper(length));
        polled.push_back({length, count_bare(woken)});
    }

    bench::heading("Tick with 100,000 sleeping tasks");
    hl::Duration now{};
    const std::vector<double> cost = bench::compare(
        {{"Hitchless", nanoseconds_each(200, 1, [&] { runtime.tick(16ms); })},
         {"polling an array of deadlines", nanoseconds_each(200, 1,
                                                            [&] {
                                                                now += 16ms;
                                                                for (const Polled& each : polled) {
                                                                    if (each.deadline <= now)
                                                                        each.task.handle.resume();
                                                                }
                                                            })}},
        21, "ns a tick");
    bench::require(woken == 0, "all asleep");
    bench::at_least("times cheaper", cost[1] / cost[0], 100);
}

hl::Task<int> our_child() {
    co_await hl::next_frame();
    co_return 1;
}

hl::Task<> our_parent(int& sum) {
    sum += co_await our_child();
}

/// Asio has no frames; going once through its queue is its cheapest stand-in for one.
asio::awaitable<int> asio_child(asio::io_context& context) {
    co_await asio::post(context, asio::use_awaitable);
    co_return 1;
}

asio::awaitable<void> asio_parent(asio::io_context& context, int& sum) {
    sum += co_await asio_child(context);
}

void spawn() {
    constexpr std::size_t tasks = 1000;
    int our_sum = 0;
    int asio_sum = 0;
    hl::Runtime runtime;
    hl::Scope scope(runtime);
    asio::io_context context(1);

    bench::heading("Spawn, await a child for a frame, finish (1,000 at a time)");
    const std::vector<double> cost = bench::compare(
        {{"Hitchless", nanoseconds_each(20, tasks,
                                        [&] {
                                            for (std::size_t task = 0; task < tasks; ++task)
                                                scope.spawn(our_parent(our_sum));
                                            runtime.tick(16ms);
                                            runtime.tick(16ms);
                                        })},
         {"asio::co_spawn", nanoseconds_each(20, tasks,
                                             [&] {
                                                 for (std::size_t task = 0; task < tasks; ++task) {
                                                     asio::co_spawn(context,
                                                                    asio_parent(context, asio_sum),
                                                                    asio::detached);
                                                 }
                                                 context.restart();
                                                 context.poll();
                                             })}},
        41, "ns a task");
    bench::require(our_sum == asio_sum && scope.empty(), "all finished");
    bench::at_least("times as fast", cost[1] / cost[0], 25);
}

}  // namespace

int main() {
    resume();
    sleep();
    spawn();
}
