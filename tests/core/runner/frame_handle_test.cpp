// No coroutine here may declare a variable: that is what makes GCC 12.2 misplace its frame.
#include <memory>

#include "support/allocations.hpp"
#include "support/world.hpp"

namespace hitchless::test {
namespace {

using AwaitInACondition = World;

Task<bool> count_down(int& left) {
    co_await next_frame();
    co_return --left > 0;
}

Task<> loop(int& left, [[maybe_unused]] std::shared_ptr<int> token) {
    while (co_await count_down(left)) continue;
}

Task<int> choose(int& left) {
    if (co_await count_down(left)) co_return 1;
    co_return 2;
}

Task<> branch(int& left, int& chosen) {
    switch (co_await choose(left)) {
        case 1: chosen = 1; break;
        default: chosen = 2;
    }
}

TEST_F(AwaitInACondition, RunsToItsEndWithoutAllocating) {
    const auto run = [&] {
        int left = 1;
        int chosen = 0;
        scope.spawn(branch(left, chosen));
        tick(2);
        EXPECT_EQ(chosen, 2);
    };
    EXPECT_EQ(warm_allocations(run), 0U);
}

TEST_F(AwaitInACondition, IsDestroyedAtAnyStage) {
    const auto token = std::make_shared<int>();
    for (int ticks = 0; ticks < 6; ++ticks) {
        int left = 3;
        const TaskHandle task = scope.spawn(loop(left, token));
        tick(ticks);
        EXPECT_EQ(task.done(), ticks > 3);
        task.cancel();
        EXPECT_EQ(token.use_count(), 1);
    }
}

}  // namespace
}  // namespace hitchless::test
