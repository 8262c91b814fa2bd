#include <stdexcept>
#include <thread>

#include <asio/io_context.hpp>
#include <asio/post.hpp>

#if defined(_WIN32)
#include <windows.h>
#elif defined(__APPLE__)
#include <pthread/qos.h>
#else
#include <sys/resource.h>
#include <unistd.h>
#endif

#include "runtime_parts.hpp"
#include "support/world.hpp"

namespace hitchless::test {
namespace {

using Workers = World;

/// Higher for a thread that gives way to others.
int niceness() {
#if defined(_WIN32)
    return -GetThreadPriority(GetCurrentThread());
#elif defined(__APPLE__)
    return qos_class_self() == QOS_CLASS_UTILITY ? 1 : 0;
#else
    return getpriority(PRIO_PROCESS, static_cast<id_t>(gettid()));
#endif
}

TEST_F(Workers, RunBelowTheMainThreadsPriority) {
    if (niceness() == 19) GTEST_SKIP() << "this process already has the lowest priority";
    EXPECT_GT(*finish(runtime.run(niceness)), niceness());
}

TEST_F(Workers, KeepTheirPriorityForATool) {
    Runtime tool({.workers = 1, .worker_priority = WorkerPriority::normal});
    EXPECT_EQ(tool.wait(tool.run(niceness)), niceness());
}

TEST_F(Workers, CannotStarveTheNetworkThread) {
    occupy_worker();
    const Promise<int> promise(runtime);
    asio::post(runtime.parts().network, [promise] { promise.set(niceness()); });
    EXPECT_EQ(finish(promise.future()), niceness());
}

TEST_F(Workers, TurnResultsAndExceptionsIntoOneResult) {
    EXPECT_TRUE(failed_with(
        finish(runtime.run([]() -> Result<int> { return fail(ErrorCode::io); })), ErrorCode::io));
    EXPECT_TRUE(failed_with(finish(runtime.run([]() -> int { throw std::runtime_error("lost"); })),
                            ErrorCode::exception, "lost"));
    EXPECT_TRUE(failed_with(finish(runtime.run([] { throw 1; })), ErrorCode::exception));
}

TEST_F(Workers, ServeByPriorityAndThenInOrder) {
    occupy_worker();
    const auto note = [&](const char* name, Priority priority) {
        runtime.run([this, name] { trace.emplace_back(name); }, priority).detach();
    };
    note("low", Priority::low);
    note("normal 1", Priority::normal);
    note("urgent", Priority::urgent);
    note("normal 2", Priority::normal);
    note("high", Priority::high);
    const Future<> last = runtime.run([] {}, Priority::low);
    gate.open();
    ASSERT_TRUE(finish(last));
    EXPECT_THAT(trace, ElementsAre("urgent", "high", "normal 1", "normal 2", "low"));
}

TEST_F(Workers, StarveNoPriority) {
    occupy_worker();
    int urgent_done = 0;
    std::vector<Future<int>> others;
    for (const Priority priority : {Priority::low, Priority::normal, Priority::high}) {
        others.push_back(runtime.run([&] { return urgent_done; }, priority));
    }
    for (int job = 0; job < 1000; ++job)
        runtime.run([&] { ++urgent_done; }, Priority::urgent).detach();
    gate.open();
    for (const Future<int>& other : others) EXPECT_LE(*finish(other), detail::LanePicker::patience);
    drain_worker();
    tick_until([&] { return finish(runtime.run([&] { return urgent_done; })) == 1000; });
}

TEST_F(Workers, FreeMemoryBeforeStartingAnythingElse) {
    struct Freeing final : detail::Job {
        Freeing() { frees_memory = true; }
        void run_on_worker() noexcept override { done = true; }
        void abandon_on_worker() noexcept override {}
        bool done = false;
    };
    occupy_worker();
    std::array<Freeing, 100> jobs;
    const Future<bool> urgent = runtime.run([&] { return jobs.back().done; }, Priority::urgent);
    for (Freeing& job : jobs) detail::submit(*runtime.dispatcher(), job);
    gate.open();
    EXPECT_EQ(finish(urgent), true);
}

TEST(WorkerPool, UsesAllItsWorkersAtOnce) {
    Gate gate;
    Runtime runtime({.workers = 4});
    for (int job = 0; job < 4; ++job) runtime.run([&] { gate.pass(); }).detach();
    gate.wait_for_arrivals(4);
    gate.open();
    EXPECT_EQ(runtime.workers(), 4);
}

TEST(WorkerPool, LosesNoJobWhenManyThreadsSubmit) {
    Runtime runtime({.workers = 3});
    std::array<std::vector<Future<int>>, 4> futures;
    {
        std::vector<std::jthread> submitters;
        submitters.reserve(futures.size());
        for (std::vector<Future<int>>& own : futures) {
            submitters.emplace_back([&] {
                for (int job = 0; job < 2000; ++job)
                    own.push_back(runtime.run([job] { return job; }));
            });
        }
    }
    for (const std::vector<Future<int>>& own : futures) {
        for (int job = 0; const Future<int>& future : own) {
            for (; !future.done(); runtime.tick(1ms)) runtime.wait_for_work(1h);
            ASSERT_EQ(future.result(), job++);
        }
    }
}

}  // namespace
}  // namespace hitchless::test
