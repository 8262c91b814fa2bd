#include <array>
#include <limits>
#include <memory>
#include <random>

#include "stage.hpp"

namespace hitchless::test {
namespace {

class Pace : public Stage {
public:
    /// Every wait that lives in a scope's schedule.
    std::vector<Task<>> one_of_each() {
        std::vector<Task<>> tasks;
        tasks.push_back(note_after(next_frame(), "next"));
        tasks.push_back(note_after(fixed_step(), "fixed"));
        tasks.push_back(note_after(frames(3), "frames"));
        tasks.push_back(note_after(delay(40ms), "delay"));
        tasks.push_back(note_after(real_delay(1s), "real"));
        tasks.push_back(note_after(until([this] { return real_time > 0s; }), "until"));
        tasks.push_back(after_two_ends_of_frame());
        return tasks;
    }

    Task<> after_two_ends_of_frame() {
        co_await end_of_frame();
        co_await end_of_frame();
        note("end");
    }

    /// Pauses `paused` for ticks 2 to 11.
    void expect_all_held_for_ten_ticks(Scope& paused) {
        tick();
        paused.set_paused(true);
        real_time += 1s;
        tick(10);
        EXPECT_THAT(trace, IsEmpty());
        paused.set_paused(false);
        tick(10);
        EXPECT_THAT(trace, ElementsAre("fixed@12", "next@12", "real@12", "until@12", "end@12",
                                       "frames@14", "delay@15"));
    }

    static Task<> follow_clock(Duration& now) {
        for (;; co_await next_frame()) now = co_await game_time();
    }
};

TEST_F(Pace, APauseHoldsEveryKindOfWait) {
    for (Task<>& task : one_of_each()) scope.spawn(std::move(task));
    expect_all_held_for_ten_ticks(scope);
}

TEST_F(Pace, APauseHoldsTheBranchesOfNestedJoins) {
    const TaskHandle task = scope.spawn(when_any(when_all(one_of_each()), forever()));
    expect_all_held_for_ten_ticks(scope);
    EXPECT_TRUE(task.done());
}

TEST_F(Pace, APauseReachesNestedScopes) {
    Scope middle(scope);
    Scope inner(middle);
    for (Task<>& task : one_of_each()) inner.spawn(std::move(task));
    expect_all_held_for_ten_ticks(scope);
}

TEST_F(Pace, APauseInTheMiddleOfATickBeginsWithTheNext) {
    scope.spawn([&]() -> Task<> {
        scope.set_paused(true);
        co_await end_of_frame();
        note("pauser");
        co_await next_frame();
        note("pauser");
    });
    scope.spawn(note_after(frames(0), "other"));
    tick(3);
    scope.set_paused(false);
    tick();
    EXPECT_THAT(trace, ElementsAre("other@1", "pauser@1", "pauser@4"));
}

TEST_F(Pace, WhatArrivesDuringAPauseIsKeptInOrder) {
    const Promise<int> promise(runtime);
    Event<int> event;
    Channel<int> channel(1);
    const auto receive = [&](auto source) -> Task<> {
        const Result<int> value = co_await source;
        note(std::to_string(value.value()));
    };
    scope.spawn(receive(promise.future()));
    scope.spawn(when_all(receive(event.next()), receive(channel.receive())));
    tick();
    scope.set_paused(true);
    event.fire(1);
    tick();
    promise.set(2);
    tick();
    EXPECT_TRUE(channel.try_send(3));
    tick(2);
    EXPECT_THAT(trace, IsEmpty());
    scope.set_paused(false);
    tick();
    EXPECT_THAT(trace, ElementsAre("1@6", "2@6", "3@6"));
}

TEST_F(Pace, ATaskThatYieldedToTheBudgetStaysPaused) {
    scope.spawn([&]() -> Task<> {
        real_time += 5ms;
        co_await yield_if_over_budget();
        note("resumed");
    });
    tick();
    scope.set_paused(true);
    tick(2);
    scope.set_paused(false);
    tick();
    EXPECT_THAT(trace, ElementsAre("resumed@4"));
}

TEST_F(Pace, ATaskSpawnedDuringAPauseStartsAfterIt) {
    scope.set_paused(true);
    scope.spawn(note_after(frames(0), "early"));
    tick();
    Scope nested(scope);
    nested.spawn(note_after(frames(0), "late"));
    tick();
    scope.set_paused(false);
    tick();
    EXPECT_THAT(trace, ElementsAre("early@3", "late@3"));
}

TEST_F(Pace, PausedTasksCanBeCancelledAndTheirScopeDestroyed) {
    auto level = std::make_unique<Scope>(runtime);
    Event<> event;
    const TaskHandle task = level->spawn(when_all(when_all(one_of_each()), event));
    scope.spawn(note_after(task, "gone"));
    tick();
    level->set_paused(true);
    event.fire();
    tick();
    level.reset();
    tick(10);
    EXPECT_THAT(trace, ElementsAre("gone@3"));
}

TEST_F(Pace, ATaskMayDestroyItsOwnScaledScope) {
    auto level = std::make_unique<Scope>(runtime);
    level->set_time_scale(2);
    const TaskHandle task = level->spawn([&]() -> Task<> {
        level.reset();
        co_await when_all(delay(1ms), fixed_step());
        note("unreachable");
    });
    level->spawn(note_after(frames(0), "sibling"));
    tick(3);
    EXPECT_TRUE(failed_with(task.result(), ErrorCode::cancelled));
    EXPECT_THAT(trace, IsEmpty());
}

TEST_F(Pace, AFadeGoesOnWhileGameplayIsPaused) {
    Scope menu(scope, Timing::independent);
    float gameplay = 0;
    float fade = 0;
    scope.spawn(tween(40ms, [&](float step) { gameplay = step; }));
    menu.spawn(tween(40ms, [&](float step) { fade = step; }));
    tick(2);
    scope.set_paused(true);
    tick(3);
    EXPECT_EQ(gameplay, 0.25F);
    EXPECT_EQ(fade, 1);
    scope.set_paused(false);
    tick();
    EXPECT_EQ(gameplay, 0.5F);
}

TEST_F(Pace, AScaleChangesWhatIsLeftOfADelayButNotFramesOrRealTime) {
    scope.spawn(note_after(delay(50ms), "delay"));
    scope.spawn(note_after(frames(3), "frames"));
    scope.spawn(note_after(real_delay(1s), "real"));
    tick(2);
    scope.set_time_scale(0.5);
    real_time += 1s;
    tick(10);
    EXPECT_THAT(trace, ElementsAre("real@3", "frames@4", "delay@10"));
}

TEST_F(Pace, NestedScalesMultiplyForDeltasAndFixedSteps) {
    Scope nested(scope);
    scope.set_time_scale(8);
    nested.set_time_scale(0.5);
    int steps = 0;
    nested.spawn([&]() -> Task<> {
        const Duration delta = co_await frame_delta();
        const float in_seconds = co_await frame_seconds();
        EXPECT_EQ(in_seconds, seconds(delta));
        EXPECT_EQ(delta, 40ms);
        for (;; ++steps) co_await fixed_step();
    });
    tick(4);
    EXPECT_EQ(steps, 6);
}

TEST_F(Pace, ScalesThatMakeNoSenseStopTimeOrEndEveryDelay) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Scope nested(scope);
    Duration now{};
    nested.spawn(follow_clock(now));
    nested.set_time_scale(infinity);
    for (const double scale : {0.0, -1.0, std::numeric_limits<double>::quiet_NaN()}) {
        scope.set_time_scale(scale);
        tick();
        EXPECT_EQ(now, 0s);
    }
    scope.set_time_scale(1);
    tick(2);
    EXPECT_EQ(now, Duration::max());
}

TEST_F(Pace, RandomChangesToATreeOfScopesMatchAPlainModel) {
    struct Node {
        std::unique_ptr<Scope> scope;
        const Node* follows = nullptr;
        Duration expected{};
        std::int64_t expected_frames = 0;
        std::int64_t beats = 0;
        std::int64_t triples = 0;
    };
    const auto count_beats = [](Node& node) -> Task<> {
        for (Interval interval(7ms);;) node.beats += co_await interval;
    };
    const auto count_triples = [](Node& node) -> Task<> {
        for (;; ++node.triples) co_await frames(3);
    };
    for (unsigned seed = 0; seed < 40; ++seed) {
        std::mt19937 random(seed);
        std::array<Node, 6> nodes;
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            const Node* parent = index > 0 ? &nodes[random() % index] : nullptr;
            const Timing timing = random() % 4 == 0 ? Timing::independent : Timing::inherited;
            Node& node = nodes[index];
            node.scope = std::make_unique<Scope>(parent ? *parent->scope : scope, timing);
            node.follows = timing == Timing::inherited ? parent : nullptr;
            node.scope->spawn(when_all(count_beats(node), count_triples(node)));
        }
        tick();
        for (int round = 0; round < 60; ++round) {
            for (auto changes = random() % 3; changes > 0; --changes) {
                Scope& changed = *nodes[random() % nodes.size()].scope;
                changed.set_paused(random() % 3 == 0);
                changed.set_time_scale(std::array{0.5, 1.0, 1.0, 2.0}[random() % 4]);
            }
            tick();
            for (Node& node : nodes) {
                double scale = 1;
                for (const Node* outer = &node; outer != nullptr; outer = outer->follows) {
                    scale *= outer->scope->paused() ? 0 : outer->scope->time_scale();
                }
                node.expected += to_duration(frame_time * scale);
                node.expected_frames += scale > 0 ? 1 : 0;
                ASSERT_EQ(node.beats, node.expected / 7ms) << "seed " << seed;
                ASSERT_EQ(node.triples, node.expected_frames / 3) << "seed " << seed;
            }
        }
    }
}

}  // namespace
}  // namespace hitchless::test
