#include <memory>
#include <stdexcept>

#include "support/allocations.hpp"
#include "support/world.hpp"

namespace hitchless::test {
namespace {

using Tasks = World;

Task<int> identity(int value) {
    co_return value;
}

Task<int> after_a_frame(int value) {
    co_await next_frame();
    co_return value;
}

Task<int> depth_of(int depth) {
    if (depth == 0) co_return co_await after_a_frame(0);
    co_return 1 + co_await depth_of(depth - 1);
}

Task<> explode() {
    co_await next_frame();
    throw std::runtime_error("boom");
}

TEST_F(Tasks, FirstRunInTheNextTickThatBegins) {
    const auto note = [&](std::string name) -> Task<> {
        trace.push_back(name + std::to_string(runtime.frame()));
        co_return;
    };
    scope.spawn([&]() -> Task<> {
        scope.spawn(note("from a task "));
        co_return;
    });
    runtime.post([&] { scope.spawn(note("from a post ")); });
    scope.spawn(note("before "));
    EXPECT_THAT(trace, IsEmpty());
    tick(2);
    EXPECT_THAT(trace, ElementsAre("before 1", "from a post 2", "from a task 2"));
}

TEST_F(Tasks, AChildCostsNoFrame) {
    int sum = 0;
    const TaskHandle task = scope.spawn([&]() -> Task<> {
        sum += co_await identity(1);
        sum += co_await after_a_frame(2);
    });
    tick();
    EXPECT_EQ(sum, 1);
    tick();
    EXPECT_EQ(sum, 3);
    EXPECT_TRUE(task.done());
}

TEST_F(Tasks, AMillionChildrenThatFinishAtOnceDoNotOverflowTheStack) {
    int sum = 0;
    scope.spawn([&]() -> Task<> {
        for (int child = 0; child < 1'000'000; ++child) sum += co_await identity(1);
    });
    tick();
    EXPECT_EQ(sum, 1'000'000);
}

TEST_F(Tasks, ADeepChainFinishesOrIsCancelledWithoutOverflowingTheStack) {
    int depth = 0;
    scope.spawn([&]() -> Task<> { depth = co_await depth_of(200'000); });
    const TaskHandle cancelled = scope.spawn(depth_of(200'000));
    tick();
    cancelled.cancel();
    tick();
    EXPECT_EQ(depth, 200'000);
    EXPECT_TRUE(failed_with(cancelled.result(), ErrorCode::cancelled));
}

TEST_F(Tasks, ReturnValuesThatCannotBeCopied) {
    const auto make = []() -> Task<std::unique_ptr<int>> { co_return std::make_unique<int>(7); };
    run_task([&]() -> Task<> {
        Task<std::unique_ptr<int>> child = make();
        const std::unique_ptr<int> value = co_await child;
        EXPECT_EQ(*value, 7);
    });
}

TEST_F(Tasks, TheCapturesOfATemporaryLambdaLiveAsLongAsTheTask) {
    auto token = std::make_shared<int>(7);
    const std::weak_ptr<int> watcher = token;
    int seen = 0;
    scope.spawn([&seen, token = std::move(token)]() -> Task<> {
        co_await frames(2);
        seen = *token;
    });
    tick(2);
    EXPECT_FALSE(watcher.expired());
    tick();
    EXPECT_EQ(seen, 7);
    EXPECT_TRUE(watcher.expired());
}

TEST_F(Tasks, ATaskThatNeverRunsStillDestroysItsArguments) {
    const auto token = std::make_shared<int>();
    const auto hold = [](std::shared_ptr<int>) -> Task<> { co_return; };
    static_cast<void>(hold(token));
    scope.spawn(hold(token)).cancel();
    EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Tasks, AwaitingASpawnedTaskResumesInTheTickInWhichItEnds) {
    const TaskHandle worker = scope.spawn(after_a_frame(1));
    std::vector<std::int64_t> woke;
    const auto wait = [&]() -> Task<> {
        const Result<> result = co_await worker;
        if (result) woke.push_back(runtime.frame());
    };
    scope.spawn(wait);
    scope.spawn(wait);
    tick(2);
    scope.spawn(wait);
    tick();
    EXPECT_THAT(woke, ElementsAre(2, 2, 3));
}

TEST_F(Tasks, AFailedResultReachesTheHandle) {
    const TaskHandle task =
        scope.spawn([]() -> Task<Result<int>> { co_return fail(ErrorCode::io, "no disk"); });
    tick();
    EXPECT_TRUE(failed_with(task.result(), ErrorCode::io, "no disk"));
}

TEST_F(Tasks, AnExceptionReachesTheAwaiter) {
    run_task([&]() -> Task<> {
        try {
            co_await explode();
        } catch (const std::runtime_error& error) {
            trace.emplace_back(error.what());
        }
        trace.push_back(std::to_string(co_await identity(1)));
    });
    EXPECT_THAT(trace, ElementsAre("boom", "1"));
    EXPECT_THAT(logged, IsEmpty());
}

TEST_F(Tasks, AnExceptionAtTheRootStopsThatTaskAloneAndIsReported) {
    const TaskHandle thrower = scope.spawn(explode());
    scope.spawn(explode(), std::string("a name that is long and temporary"));
    const TaskHandle bystander = scope.spawn(after_a_frame(1));
    tick(2);
    EXPECT_TRUE(failed_with(thrower.result(), ErrorCode::exception, "boom"));
    EXPECT_TRUE(succeeded(bystander.result()));
    EXPECT_THAT(logged, ElementsAre("task \"explode\" threw: boom",
                                    "task \"a name that is long and temporary\" threw: boom"));
}

TEST_F(Tasks, TwoRuntimesDoNotDisturbEachOther) {
    Runtime other({.workers = 1});
    Scope other_scope(other);
    const TaskHandle there = other_scope.spawn(after_a_frame(1));
    const TaskHandle here = scope.spawn([&]() -> Task<> {
        other.tick(1ms);
        co_return;
    });
    tick(5);
    EXPECT_TRUE(here.done());
    EXPECT_FALSE(there.done());
    other.tick(1ms);
    EXPECT_TRUE(there.done());
}

TEST_F(Tasks, AWarmSpawnWaitResumeAndFinishAllocatesNothing) {
    int finished = 0;
    const auto cycle = [&] {
        const TaskHandle sibling = scope.spawn(after_a_frame(1), "a name too long for any string");
        const Promise<int> promise(runtime);
        scope.spawn([&]() -> Task<> {
            co_await sibling;
            co_await after_a_frame(1);
            co_await frames(2);
            co_await delay(15ms);
            co_await until([&, frame = runtime.frame()] { return runtime.frame() > frame; });
            promise.set(1);
            finished += *co_await promise.future();
        });
        scope.spawn(after_a_frame(1)).cancel();
        tick(10);
    };
    EXPECT_EQ(warm_allocations(cycle), 0);
    EXPECT_EQ(finished, 200);
    EXPECT_EQ(warm_allocations([&] { trace.emplace_back(100, 'x'); }, 1), 2) << "the counter works";
}

}  // namespace
}  // namespace hitchless::test
