#include <memory>
#include <optional>
#include <thread>

#include "support/world.hpp"

namespace hitchless::test {
namespace {

class Shutdown : public testing::Test {
public:
    std::optional<Runtime> runtime{RuntimeOptions{.workers = 1}};
};

TEST_F(Shutdown, CancelsTheTasksOfScopesThatOutliveTheRuntime) {
    Scope scope(*runtime);
    int destroyed = 0;
    TaskHandle respawned;
    const auto idle = []() -> Task<> { co_await delay(1h); };
    const TaskHandle task = scope.spawn([&]() -> Task<> {
        const OnExit on_exit([&] {
            ++destroyed;
            respawned = scope.spawn(idle);
        });
        co_await delay(1h);
    });
    runtime->tick(1ms);
    runtime.reset();
    EXPECT_EQ(destroyed, 1);
    EXPECT_TRUE(failed_with(task.result(), ErrorCode::cancelled));
    EXPECT_TRUE(respawned.done());
    EXPECT_TRUE(scope.spawn(idle).done());
}

TEST_F(Shutdown, EndsEveryFutureButCallsNothingBack) {
    const auto token = std::make_shared<int>();
    const Promise<> observer(*runtime);
    Gate started;
    started.open();
    // The job ends only once shutdown has begun, which destroys the task below.
    Scope scope(*runtime);
    scope.spawn([future = observer.future()]() -> Task<> { co_await future; });
    const Future<int> running = runtime->run([&] {
        started.pass();
        while (observer.wanted()) std::this_thread::yield();
        return 1;
    });
    started.wait_for_arrivals();
    const Future<int> queued = runtime->run([token] { return 2; });
    queued.then([token](const Result<int>&) { ADD_FAILURE() << "called back"; });
    runtime->post([token] { ADD_FAILURE() << "a posted call ran"; });

    runtime.reset();
    EXPECT_EQ(running.result(), 1);
    EXPECT_TRUE(failed_with(queued.result(), ErrorCode::cancelled));
    EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Shutdown, APromiseMayBeSetAfterwards) {
    const Promise<int> promise(*runtime);
    promise.future().then([](const Result<int>&) { ADD_FAILURE() << "called back"; });
    runtime.reset();
    std::thread([&] { promise.set(1); }).join();
    EXPECT_EQ(promise.future().result(), 1);
}

TEST_F(Shutdown, MayFollowTheEffectOfAPostAtOnce) {
    for (int round = 0; round < 50; ++round) {
        runtime.emplace(RuntimeOptions{.workers = 1});
        bool posted = false;
        const std::jthread poster(
            [&posted, &target = *runtime] { target.post([&] { posted = true; }); });
        while (!posted) {
            runtime->wait_for_work(1h);
            runtime->tick(1ms);
        }
        EXPECT_EQ(runtime->frame(), 1);
        runtime.reset();
    }
}

TEST_F(Shutdown, BuffersOutliveTheRuntime) {
    Future<Buffer> future =
        runtime->run([&buffers = runtime->buffers()] { return buffers.allocate(100); });
    runtime->wait_for_work(1h);
    runtime.reset();
    Result<Buffer> buffer = future.take();
    ASSERT_TRUE(succeeded(buffer));
    std::ranges::fill(buffer->bytes(), std::byte{'x'});
    EXPECT_EQ(buffer->text(), std::string(100, 'x'));
}

}  // namespace
}  // namespace hitchless::test
