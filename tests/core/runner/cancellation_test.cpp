#include <memory>
#include <optional>

#include "support/world.hpp"

namespace hitchless::test {
namespace {

class Cancellation : public World {
public:
    /// Waits for ever with a local that notes its destruction.
    Task<> sleeper(std::string name) {
        const OnExit note([&] { trace.push_back(name); });
        co_await delay(1h);
        ADD_FAILURE() << name << " resumed";
    }
};

TEST_F(Cancellation, DestroysChildrenFirst) {
    const TaskHandle task = scope.spawn([&]() -> Task<> {
        Task<> child = sleeper("child");
        const OnExit declared_after_the_child([&] { trace.emplace_back("parent"); });
        co_await child;
    });
    tick();
    task.cancel();
    task.cancel();
    EXPECT_THAT(trace, ElementsAre("child", "parent"));
    EXPECT_TRUE(failed_with(task.result(), ErrorCode::cancelled));
}

TEST_F(Cancellation, DestroyingAScopeMidWaitDestroysLocalsOnceAndResumesNothing) {
    const Promise<> promise(runtime);
    const TaskHandle other = scope.spawn(sleeper("other"));
    int destroyed = 0;
    const auto wait_for = [&](auto wait) -> Task<> {
        const OnExit count([&] { ++destroyed; });
        co_await wait;
        ADD_FAILURE() << "resumed";
    };
    {
        Scope doomed(runtime);
        doomed.spawn(wait_for(next_frame()));
        doomed.spawn(wait_for(frames(2)));
        doomed.spawn(wait_for(delay(1ms)));
        doomed.spawn(wait_for(until([&] { return runtime.frame() > 1; })));
        doomed.spawn(wait_for(promise.future()));
        doomed.spawn(wait_for(other));
        doomed.spawn([&]() -> Task<> {
            real_time += 3ms;
            co_await wait_for(yield_if_over_budget());
        });
        tick();
    }
    promise.set();
    other.cancel();
    tick(5);
    EXPECT_EQ(destroyed, 7);
}

TEST_F(Cancellation, GoesThroughNestedScopesAndThenNewestFirst) {
    Scope inner(scope);
    scope.spawn(sleeper("first"));
    inner.spawn(sleeper("nested"));
    scope.spawn(sleeper("second"));
    tick();
    EXPECT_FALSE(scope.empty());
    scope.cancel_all();
    EXPECT_THAT(trace, ElementsAre("nested", "second", "first"));
    EXPECT_TRUE(scope.empty());
    EXPECT_FALSE(inner.spawn(sleeper("later")).done()) << "the scopes stay usable";
}

TEST_F(Cancellation, ATaskSpawnedByADestructorDuringCancellationNeverRuns) {
    TaskHandle late;
    scope.spawn([&]() -> Task<> {
        const OnExit respawn([&] { late = scope.spawn(sleeper("late")); });
        co_await delay(1h);
    });
    tick();
    scope.cancel_all();
    tick();
    EXPECT_TRUE(failed_with(late.result(), ErrorCode::cancelled));
    EXPECT_THAT(trace, IsEmpty());
}

TEST_F(Cancellation, ATaskThatCancelsItselfGoesAtItsNextSuspension) {
    TaskHandle self;
    self = scope.spawn([&]() -> Task<> {
        const OnExit note([&] { trace.emplace_back("destroyed"); });
        for (int frame = 0; frame < 40; ++frame) co_await next_frame();
        self.cancel();
        trace.emplace_back("still running");
        co_await next_frame();
        trace.emplace_back("resumed");
    });
    tick(41);
    EXPECT_THAT(trace, ElementsAre("still running", "destroyed"));
    EXPECT_TRUE(failed_with(self.result(), ErrorCode::cancelled));
}

TEST_F(Cancellation, ATaskMayDestroyItsOwnScope) {
    std::optional<Scope> own(runtime);
    own->spawn(sleeper("sibling"));
    own->spawn([&]() -> Task<> {
        own.reset();
        trace.emplace_back("still running");
        co_await sleeper("child that never starts");
    });
    own->spawn(sleeper("not started"));
    tick(2);
    EXPECT_THAT(trace, ElementsAre("sibling", "still running"));
}

TEST_F(Cancellation, ATaskMayHoldTheLastReferenceToItsScope) {
    auto owner = std::make_shared<Scope>(runtime);
    Scope& own = *owner;
    own.spawn(sleeper("sibling"));
    own.spawn([owner = std::move(owner)]() -> Task<> { co_await delay(1h); });
    tick();
    own.cancel_all();
    EXPECT_THAT(trace, ElementsAre("sibling"));
}

TEST_F(Cancellation, AConditionMayCancelItsOwnTask) {
    TaskHandle self;
    self = scope.spawn([&]() -> Task<> {
        co_await until([&] {
            if (runtime.frame() > 1) self.cancel();
            return runtime.frame() > 1;
        });
        ADD_FAILURE() << "resumed";
    });
    tick(2);
    EXPECT_TRUE(failed_with(self.result(), ErrorCode::cancelled));
}

TEST_F(Cancellation, ATaskThatIsDueDoesNotRunOnceAnEarlierOneCancelsIt) {
    TaskHandle victim;
    const auto cancel_after = [&](auto wait) -> Task<> {
        co_await wait;
        victim.cancel();
    };
    const auto fail_after = [](auto wait) -> Task<> {
        co_await wait;
        ADD_FAILURE() << "resumed";
    };
    const auto check = [&](auto wait) {
        scope.spawn(cancel_after(wait));
        victim = scope.spawn(fail_after(wait));
        tick(3);
        EXPECT_TRUE(failed_with(victim.result(), ErrorCode::cancelled));
    };
    check(next_frame());
    check(delay(1ms));
    check(until([&, start = runtime.frame()] { return runtime.frame() > start + 1; }));
}

TEST_F(Cancellation, WakesWhoeverAwaitsTheTask) {
    const TaskHandle victim = scope.spawn(sleeper("victim"));
    Result<> seen;
    scope.spawn([&]() -> Task<> { seen = co_await victim; });
    tick();
    victim.cancel();
    EXPECT_TRUE(succeeded(seen)) << "tasks run only inside a tick";
    tick();
    EXPECT_TRUE(failed_with(seen, ErrorCode::cancelled));
}

TEST_F(Cancellation, ReachesQueuedWork) {
    occupy_worker();
    bool ran = false;
    scope.spawn([&]() -> Task<> { co_await runtime.run([&] { ran = true; }); });
    tick();
    scope.cancel_all();
    gate.open();
    drain_worker();
    EXPECT_FALSE(ran);
}

TEST_F(Cancellation, NeverWaitsForRunningWorkWhoseLateResultReachesNoOneElse) {
    std::vector<int> seen;
    const auto compute = [&](int value) -> Task<> {
        const Result<int> result = co_await runtime.run([this, value] {
            gate.pass();
            return value;
        });
        seen.push_back(*result);
    };
    const TaskHandle first = scope.spawn(compute(1));
    tick();
    gate.wait_for_arrivals();
    first.cancel();
    const TaskHandle second = scope.spawn(compute(2));
    tick();
    gate.open();
    tick_until([&] { return second.done(); });
    EXPECT_THAT(seen, ElementsAre(2));
}

TEST_F(Cancellation, AssigningToAScopeCancelsItsOldTasksAndKeepsTheNewOnes) {
    Scope next(runtime);
    scope.spawn(sleeper("old"));
    const TaskHandle kept = next.spawn(sleeper("new"));
    tick();
    scope = std::move(next);
    EXPECT_THAT(trace, ElementsAre("old"));
    EXPECT_FALSE(kept.done());
}

}  // namespace
}  // namespace hitchless::test
