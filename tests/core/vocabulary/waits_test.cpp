#include <algorithm>
#include <vector>

#include "stage.hpp"

namespace hitchless::test {
namespace {

using MoreWaits = Stage;

TEST_F(MoreWaits, WaitWhileEndsWhenTheConditionStopsHolding) {
    bool busy = true;
    scope.spawn(note_after(wait_while([&] { return busy; }), "free"));
    scope.spawn(note_after(wait_while([] { return false; }), "at once"));
    tick(3);
    busy = false;
    tick();
    EXPECT_THAT(trace, ElementsAre("at once@1", "free@4"));
}

TEST_F(MoreWaits, TheEndOfTheFrameComesAfterEveryOtherWait) {
    scope.spawn([&]() -> Task<> {
        co_await next_frame();
        co_await end_of_frame();
        note("end");
        co_await end_of_frame();
        note("end");
    });
    scope.spawn(note_after(until([&] { return runtime.frame() == 2; }), "condition"));
    scope.spawn(note_after(delay(10ms), "delay"));
    scope.spawn(note_after(next_frame(), "frame"));
    scope.spawn(note_after(fixed_step(), "fixed"));
    tick(4);
    EXPECT_THAT(trace,
                ElementsAre("fixed@2", "frame@2", "delay@2", "condition@2", "end@2", "end@3"));
}

TEST_F(MoreWaits, FixedStepsKeepUpWithGameTimeAndAStallIsCapped) {
    Duration simulated{};
    scope.spawn([&]() -> Task<> {
        while (true) simulated += co_await fixed_step();
    });
    runtime.tick(0ms);
    for (const Duration delta : {7ms, 13ms, 65ms, 1ms, 14ms, 19ms}) {
        runtime.tick(delta);
        EXPECT_EQ(simulated, runtime.time() / 20ms * 20ms);
    }
    const Duration before = simulated;
    runtime.tick(1h);
    EXPECT_EQ(simulated - before, 64 * 20ms);
}

TEST_F(MoreWaits, ARealDelayIgnoresGameTime) {
    scope.spawn(note_after(real_delay(1s), "second"));
    scope.spawn(note_after(real_delay(std::chrono::hours::max()), "never"));
    tick();
    runtime.tick(1h);
    real_time += 1s - 1ns;
    tick();
    real_time += 1ns;
    runtime.tick(0s);
    EXPECT_THAT(trace, ElementsAre("second@4"));
}

TEST_F(MoreWaits, ARealDelayOfNothingTakesOneTickWhateverTheClockDoes) {
    scope.spawn(note_after(real_delay(0s), "done"));
    tick(2);
    EXPECT_THAT(trace, ElementsAre("done@2"));
}

TEST_F(MoreWaits, TheClocksAreReadWithoutSuspending) {
    tick(2);
    const TaskHandle task = scope.spawn([&]() -> Task<> {
        const Duration delta = co_await frame_delta();
        const Duration now = co_await game_time();
        EXPECT_EQ(seconds(delta), 0.25F);
        EXPECT_EQ(now, 270ms);
    });
    runtime.tick(250ms);
    EXPECT_TRUE(task.done());
}

class Intervals : public Stage {
public:
    Task<> count_beats(Duration period) {
        Interval interval(period);
        while (true) beats.push_back(co_await interval);
    }

    std::vector<std::int64_t> beats;
};

TEST_F(Intervals, StayWithinOneFrameOfTrueTimeForAnHour) {
    for (const int rate : {60, 144}) {
        const std::chrono::duration<double> frame(1.0 / rate);
        std::int64_t count = 0;
        Duration earliest = Duration::max();
        Duration latest{};
        const TaskHandle task = scope.spawn([&]() -> Task<> {
            const Duration start = runtime.time();
            for (Interval interval(70ms);;) {
                count += co_await interval;
                const Duration late = runtime.time() - start - count * 70ms;
                earliest = std::min(earliest, late);
                latest = std::max(latest, late);
            }
        });
        for (int done = 0; done <= 3600 * rate; ++done) runtime.tick(frame);
        task.cancel();
        EXPECT_EQ(count, 1h / 70ms);
        EXPECT_GE(earliest, 0s);
        EXPECT_LT(latest, to_duration(frame));
    }
}

TEST_F(Intervals, AStallGivesTheMissedBeatsAtOnceAndKeepsThePhase) {
    scope.spawn(count_beats(100ms));
    tick();
    runtime.tick(350ms);
    runtime.tick(49ms);
    EXPECT_THAT(beats, ElementsAre(3));
    runtime.tick(1ms);
    EXPECT_THAT(beats, ElementsAre(3, 1));
}

TEST_F(Intervals, APeriodShorterThanAFrameResumesOnceATick) {
    scope.spawn(count_beats(4ms));
    tick(5);
    EXPECT_THAT(beats, ElementsAre(2, 3, 2, 3));
}

TEST_F(Intervals, NeitherAPeriodOfZeroNorTheEndOfTimeSpins) {
    scope.spawn(count_beats(0s));
    tick(2);
    EXPECT_THAT(beats, ElementsAre(10'000'000));
    runtime.tick(Duration::max());
    tick(2);
    EXPECT_EQ(beats.size(), 4U);
}

TEST_F(Intervals, OneThatLosesARaceKeepsItsBeat) {
    scope.spawn([&]() -> Task<> {
        for (Interval interval(50ms);;) {
            const auto first = co_await when_any(interval, frames(2));
            if (first.index == 0) note("beat");
        }
    });
    tick(16);
    EXPECT_THAT(trace, ElementsAre("beat@6", "beat@11", "beat@16"));
}

using Tweens = Stage;

TEST_F(Tweens, RunFromZeroToExactlyOneAndEndInThatTick) {
    std::vector<float> steps;
    scope.spawn([&]() -> Task<> {
        for (Tween fade(25ms); co_await fade;) steps.push_back(fade.progress());
        note("done");
    });
    tick(6);
    EXPECT_THAT(steps, ElementsAre(0.F, 0.4F, 0.8F, 1.F));
    EXPECT_THAT(trace, ElementsAre("done@4"));
}

TEST_F(Tweens, OneOfNoLengthStillReachesOne) {
    std::vector<float> steps;
    const TaskHandle task = scope.spawn(tween(0s, [&](float step) { steps.push_back(step); }));
    tick();
    EXPECT_TRUE(task.done());
    EXPECT_THAT(steps, ElementsAre(1.F));
}

TEST_F(Tweens, RoundingNeverEndsOneEarly) {
    float progress = 0;
    const TaskHandle task = scope.spawn(tween(1h, [&](float step) { progress = step; }));
    tick();
    runtime.tick(1h - 1ns);
    EXPECT_LT(progress, 1);
    EXPECT_FALSE(task.done());
    runtime.tick(1ns);
    EXPECT_EQ(progress, 1);
    EXPECT_TRUE(task.done());
}

}  // namespace
}  // namespace hitchless::test
