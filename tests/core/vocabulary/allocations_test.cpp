#include "support/allocations.hpp"

#include <array>

#include "stage.hpp"

namespace hitchless::test {
namespace {

class WarmCode : public Stage {
public:
    /// The allocations of spawning the task that `function` makes and ticking it to its end.
    template <class Function>
    std::size_t allocations_of(Function function) {
        return warm_allocations([&] {
            const TaskHandle task = scope.spawn(function);
            for (; !task.done(); tick()) real_time += frame_time;
            EXPECT_TRUE(task.result());
        });
    }

    static Task<int> number(int count) {
        co_await frames(count);
        co_return count;
    }
};

TEST_F(WarmCode, WaitsAllocateNothing) {
    const auto waits = [&]() -> Task<> {
        const std::int64_t start = runtime.frame();
        co_await wait_while([&] { return runtime.frame() < start + 2; });
        co_await end_of_frame();
        co_await fixed_step();
        co_await real_delay(15ms);
        co_await frame_delta();
        co_await game_time();
        Interval interval(15ms);
        co_await interval;
        co_await tween(30ms, [](float /*progress*/) {});
    };
    EXPECT_EQ(allocations_of(waits), 0U);
}

TEST_F(WarmCode, JoinsAllocateNothing) {
    const auto joins = [&]() -> Task<> {
        co_await when_all(number(1), when_any(number(2), delay(1s)), scope.spawn(number(1)));
        std::array tasks{number(1), number(3), number(2)};
        co_await when_all(tasks);
        tasks = std::array{number(1), number(3), number(2)};
        co_await when_any_settled(tasks);
        co_await when_any(std::vector<Delay>());
    };
    EXPECT_EQ(allocations_of(joins), 0U);
}

TEST_F(WarmCode, CuttingShortAllocatesNothing) {
    const auto cuts = [&]() -> Task<> {
        const Promise<int> promise(runtime);
        co_await timeout(promise.future(), 20ms);
        co_await timeout(number(1), real_delay(1s));
        co_await cancel_on(forever(), frames(2));
        co_await cancel_if(forever(), [&] { return runtime.frame() % 3 == 0; });
    };
    EXPECT_EQ(allocations_of(cuts), 0U);
}

TEST_F(WarmCode, EventsChannelsAndCallbacksAllocateNothing) {
    const auto signals = [&]() -> Task<> {
        Event<int> event;
        Channel<int> channel(1);
        const auto relay = [&]() -> Task<> {
            co_await channel.receive();
            co_await channel.receive();
            event.fire(1);
        };
        co_await when_all(event, channel.send(1), channel.send(2), relay());
        channel.close();
        co_await channel.receive();
        co_await from_callback<int>(runtime, [](const Completion<int>& done) { done(1); });
    };
    EXPECT_EQ(allocations_of(signals), 0U);
}

TEST_F(WarmCode, PausingAndScalingAllocateNothing) {
    scope.spawn(when_all(forever(), delay(1h)));
    const auto toggle = [&] {
        scope.set_paused(!scope.paused());
        scope.set_time_scale(scope.paused() ? 1 : 0.5);
        tick();
    };
    EXPECT_EQ(warm_allocations(toggle), 0U);
}

}  // namespace
}  // namespace hitchless::test
