#include <functional>

#include "support/world.hpp"

namespace hitchless::test {
namespace {

class Budget : public World {
public:
    void post_steps(int count, Duration each) {
        for (int step = 0; step < count; ++step) runtime.post([this, each] { work_for(each); });
    }

    void work_for(Duration time) {
        real_time += time;
        ++steps;
    }

    int steps = 0;
};

TEST_F(Budget, SpreadsWorkOverTicksWithoutOvershooting) {
    post_steps(10, 600us);
    tick();
    EXPECT_EQ(steps, 3);
    tick(3);
    EXPECT_EQ(steps, 10);
}

TEST_F(Budget, RunsAtLeastOneStepEachTick) {
    post_steps(2, 5ms);
    tick();
    EXPECT_EQ(steps, 1);
    tick();
    EXPECT_EQ(steps, 2);
}

TEST_F(Budget, CountsTheTasksThatAResultWakes) {
    const auto handle = [&](Future<> future) -> Task<> {
        co_await future;
        work_for(1ms);
    };
    std::vector<Promise<>> promises;
    while (promises.size() < 6) scope.spawn(handle(promises.emplace_back(runtime).future()));
    tick();
    promises.clear();
    tick();
    EXPECT_EQ(steps, 2);
}

TEST_F(Budget, NeverHoldsBackFrameOrTimerWaits) {
    post_steps(100, 5ms);
    int resumed = 0;
    const auto wait_for = [&](auto wait) -> Task<> {
        co_await wait;
        real_time += 5ms;
        ++resumed;
    };
    for (int task = 0; task < 10; ++task) {
        scope.spawn(wait_for(next_frame()));
        scope.spawn(wait_for(delay(1ms)));
    }
    tick(2);
    EXPECT_EQ(resumed, 20);
}

TEST_F(Budget, WorkPostedDuringATickWaitsForTheNext) {
    std::function<void()> again = [&] {
        ++steps;
        runtime.post(again);
    };
    runtime.post(again);
    tick(3);
    EXPECT_EQ(steps, 3);
}

TEST_F(Budget, AFloodOfPostsKeepsItsOrder) {
    constexpr int count = 40'000;
    int out_of_order = 0;
    for (int call = 0; call < count; ++call) {
        runtime.post([&, call] { out_of_order += call == steps++ ? 0 : 1; });
    }
    tick();
    EXPECT_EQ(steps, count);
    EXPECT_EQ(out_of_order, 0);
}

TEST_F(Budget, ASlicedJobFillsEachTickAndTakesTurnsWithOtherWork) {
    const auto sliced = [&](const char* name) -> Task<> {
        for (int slice = 0; slice < 4; ++slice) {
            co_await yield_if_over_budget();
            work_for(1ms);
            trace.push_back(name + std::to_string(runtime.frame()));
        }
    };
    scope.spawn(sliced("a"));
    scope.spawn(sliced("b"));
    tick(4);
    EXPECT_THAT(trace, ElementsAre("a1", "a1", "a2", "a2", "b3", "b3", "b4", "b4"));
}

}  // namespace
}  // namespace hitchless::test
