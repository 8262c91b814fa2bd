#include <limits>
#include <random>
#include <stdexcept>

#include "support/world.hpp"

namespace hitchless::test {
namespace {

class Waits : public World {
public:
    /// How many ticks after its start a task gets past `wait`, or -1 if it has not after 100.
    template <class SomeWait>
    std::int64_t ticks_taken(SomeWait wait) {
        std::int64_t taken = -1;
        const TaskHandle task = scope.spawn([&]() -> Task<> {
            const std::int64_t start = runtime.frame();
            co_await wait;
            taken = runtime.frame() - start;
        });
        tick(100);
        task.cancel();
        return taken;
    }
};

TEST_F(Waits, FramesCountTicks) {
    EXPECT_EQ(ticks_taken(next_frame()), 1);
    EXPECT_EQ(ticks_taken(frames(-1)), 0);
    EXPECT_EQ(ticks_taken(frames(0)), 0);
    EXPECT_EQ(ticks_taken(frames(1)), 1);
    EXPECT_EQ(ticks_taken(frames(3)), 3);
    EXPECT_EQ(ticks_taken(frames(INT64_MAX)), -1);
}

TEST_F(Waits, ADelayNeverEndsEarlyAndAlwaysTakesATick) {
    using Seconds = std::chrono::duration<double>;
    EXPECT_EQ(ticks_taken(delay(30ms)), 3);
    EXPECT_EQ(ticks_taken(delay(30ms + 1ns)), 4);
    EXPECT_EQ(ticks_taken(delay(0.03s)), 3);
    EXPECT_EQ(ticks_taken(delay(0s)), 1);
    EXPECT_EQ(ticks_taken(delay(-1s)), 1);
    EXPECT_EQ(ticks_taken(delay(Seconds(std::numeric_limits<double>::quiet_NaN()))), 1);
    EXPECT_EQ(ticks_taken(delay(Seconds(std::numeric_limits<double>::infinity()))), -1);
    EXPECT_EQ(ticks_taken(delay(std::chrono::hours::max())), -1);
}

TEST_F(Waits, AFrameWaitEndsInTheNextTickWhateverWokeTheTask) {
    const Promise<> promise(runtime);
    bool ready = false;
    std::vector<std::int64_t> taken;
    const auto then_one_frame = [&](auto wait) -> Task<> {
        co_await wait;
        const std::int64_t start = runtime.frame();
        co_await next_frame();
        taken.push_back(runtime.frame() - start);
    };
    scope.spawn(then_one_frame(promise.future()));
    scope.spawn(then_one_frame(next_frame()));
    scope.spawn(then_one_frame(delay(1ms)));
    scope.spawn(then_one_frame(until([&] { return ready; })));
    tick();
    promise.set();
    ready = true;
    tick(3);
    EXPECT_THAT(taken, ElementsAre(1, 1, 1, 1));
}

TEST_F(Waits, ResumeInTheDocumentedOrder) {
    const Promise<> promise(runtime);
    const auto note_after = [&](auto wait, const char* name) -> Task<> {
        co_await wait;
        trace.emplace_back(name);
    };
    scope.spawn(note_after(until([&] { return runtime.frame() == 3; }), "condition"));
    scope.spawn(note_after(delay(20ms), "later deadline"));
    scope.spawn(note_after(delay(15ms), "earlier deadline"));
    scope.spawn(note_after(delay(15ms), "same deadline"));
    scope.spawn(note_after(frames(2), "frames"));
    scope.spawn(note_after(promise.future(), "future"));
    tick();
    scope.spawn(note_after(next_frame(), "next frame"));
    tick();
    scope.spawn(note_after(frames(0), "spawned"));
    promise.set();
    tick();
    EXPECT_THAT(trace, ElementsAre("future", "next frame", "spawned", "frames", "earlier deadline",
                                   "same deadline", "later deadline", "condition"));
}

TEST_F(Waits, UntilAsksOncePerTickAndNotAtAllOnceTrue) {
    int asked = 0;
    EXPECT_EQ(ticks_taken(until([&] { return ++asked == 1; })), 0);
    asked = 0;
    EXPECT_EQ(ticks_taken(until([&] { return ++asked == 5; })), 3);
    EXPECT_EQ(asked, 5);
}

TEST_F(Waits, AnExceptionFromAConditionReachesItsTask) {
    const TaskHandle task = scope.spawn([&]() -> Task<> {
        co_await until([&] { return runtime.frame() > 1 ? throw std::logic_error("odd") : false; });
    });
    tick(2);
    EXPECT_TRUE(failed_with(task.result(), ErrorCode::exception, "odd"));
}

TEST_F(Waits, GameTimeStaysWithinAFrameOfTrueTimeForAnHour) {
    for (const int rate : {60, 144}) {
        int seconds = 0;
        const Duration start = runtime.time();
        Scope timer(runtime);
        timer.spawn([&]() -> Task<> {
            for (;; ++seconds) co_await delay(start + (seconds + 1) * 1s - runtime.time());
        });
        const std::chrono::duration<float> delta(1.0F / static_cast<float>(rate));
        for (int frame = 0; frame < 3600 * rate + 1; ++frame) runtime.tick(delta);
        EXPECT_EQ(seconds, 3600);
        EXPECT_LT(std::chrono::abs(runtime.time() - start - 1h - delta), delta);
    }
}

TEST_F(Waits, RandomTimersWakeInOrderAndOnTimeWhileOthersAreCancelled) {
    std::mt19937 random(1);
    std::vector<TaskHandle> tasks;
    std::vector<std::pair<Duration, std::size_t>> woken;
    const auto sleep = [&](std::size_t index, Duration length) -> Task<> {
        const Duration deadline = runtime.time() + length;
        co_await delay(length);
        EXPECT_GE(runtime.time(), deadline);
        EXPECT_LT(runtime.time(), deadline + frame_time);
        woken.emplace_back(deadline, index);
    };
    std::size_t cancelled = 0;
    for (int frame = 0; frame < 300; ++frame) {
        for (int added = 0; added < 10; ++added) {
            tasks.push_back(scope.spawn(sleep(tasks.size(), 1ms * (1 + random() % 500))));
        }
        const TaskHandle& victim = tasks[tasks.size() - 1 - random() % tasks.size() % 200];
        cancelled += victim.done() ? 0U : 1U;
        victim.cancel();
        tick();
    }
    tick(51);
    EXPECT_GT(cancelled, 100);
    EXPECT_EQ(woken.size() + cancelled, tasks.size());
    EXPECT_TRUE(std::ranges::is_sorted(woken));
}

TEST_F(Waits, FrameWaitersKeepTheirOrderWhileOthersComeAndGo) {
    std::mt19937 random(2);
    std::vector<std::pair<int, TaskHandle>> live;
    std::vector<int> resumed;
    const auto loop = [&](int id) -> Task<> {
        for (;; co_await next_frame()) resumed.push_back(id);
    };
    for (int id = 0; id < 500; ++id) {
        live.emplace_back(id, scope.spawn(loop(id)));
        if (random() % 3 == 0) {
            const auto victim = live.begin() + static_cast<std::ptrdiff_t>(random() % live.size());
            victim->second.cancel();
            live.erase(victim);
        }
        resumed.clear();
        tick();
        ASSERT_TRUE(std::ranges::equal(resumed, live, {}, {}, &std::pair<int, TaskHandle>::first));
    }
}

}  // namespace
}  // namespace hitchless::test
