#include "runtime_parts.hpp"
#include "stage.hpp"

namespace hitchless::test {
namespace {

class SlowSteps : public Stage {
public:
    /// Takes 40 ms, during which the network thread's heartbeat would come.
    void stall() {
        real_time += 40ms;
        runtime.parts().runner.heartbeat();
    }

    template <class SomeWait>
    Task<> stall_after(SomeWait wait) {
        co_await wait;
        stall();
        co_await next_frame();
    }

    void spawn_crowd(int count) {
        const auto idle = []() -> Task<> {
            while (true) co_await next_frame();
        };
        while (count-- > 0) scope.spawn(idle, "bystander");
    }
};

TEST_F(SlowSteps, OneIsNamedWithItsLengthAndTheSetting) {
    scope.spawn(stall_after(next_frame()), "pathfinder");
    tick(3);
    EXPECT_THAT(logged, ElementsAre(testing::AllOf(HasSubstr("\"pathfinder\""), HasSubstr("40 ms"),
                                                   HasSubstr("slow_step"))));
}

TEST_F(SlowSteps, OneIsFoundAmongTenThousandTasksWhateverWokeIt) {
    const Promise<> promise(runtime);
    spawn_crowd(5'000);
    scope.spawn(stall_after(next_frame()), "frame");
    scope.spawn(stall_after(delay(20ms)), "delay");
    scope.spawn(when_all(forever(), stall_after(frames(3))), "branch");
    scope.spawn(stall_after(promise.future()), "future");
    spawn_crowd(5'000);
    tick(5);
    promise.set();
    tick(2);
    EXPECT_THAT(logged, ElementsAre(HasSubstr("\"frame\""), HasSubstr("\"delay\""),
                                    HasSubstr("\"branch\""), HasSubstr("\"future\"")));
}

TEST_F(SlowSteps, TimeBetweenTicksOrInAPostedCallIsNoTasksFault) {
    spawn_crowd(100);
    tick();
    stall();
    runtime.post([&] { stall(); });
    tick(2);
    EXPECT_THAT(logged, IsEmpty());
}

TEST_F(SlowSteps, ASlowConditionIsBlamedOnItsOwnTask) {
    scope.spawn(when_all(until([&] {
                    if (runtime.frame() == 2) stall();
                    return false;
                })),
                "watcher");
    scope.spawn(when_all(until([&] { return runtime.frame() == 2; })), "bystander");
    tick(3);
    EXPECT_THAT(logged, ElementsAre(HasSubstr("\"watcher\"")));
}

TEST_F(SlowSteps, ASlowCallbackIsNotBlamedOnTheTaskThatSharesItsFuture) {
    const Promise<> promise(runtime);
    promise.future().then([&](const Result<>& /*result*/) { stall(); });
    scope.spawn(note_after(promise.future(), "woken"), "bystander");
    tick();
    promise.set();
    tick();
    EXPECT_THAT(trace, ElementsAre("woken@2"));
    EXPECT_THAT(logged, IsEmpty());
}

}  // namespace
}  // namespace hitchless::test
