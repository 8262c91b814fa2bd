#include <stdexcept>

#include "stage.hpp"
#include "support/allocations.hpp"

namespace hitchless::test {
namespace {

using Steps = Stage;

TEST_F(Steps, WaitsEndInTheDocumentedTick) {
    play([]() -> Script<Actor> {
        co_await delay(25ms);
        co_await say("delay");
        co_await frames(2);
        co_await frames(0);
        co_await say("frames");
        co_await next_frame();
        co_await say("next");
        co_await delay(0s);
        co_await say("zero");
        co_return finish();
    });
    std::vector<std::size_t> said_by_tick;
    while (!machine().done()) {
        tick();
        said_by_tick.push_back(actor.said.size());
    }
    EXPECT_THAT(said_by_tick, ElementsAre(0, 0, 1, 1, 2, 3, 4));
}

TEST_F(Steps, UntilGoesOnAtOnceIfItAlreadyHolds) {
    play([]() -> Script<Actor> {
        co_await until(signalled);
        co_await until(signalled);
        co_return finish();
    });
    tick(3);
    EXPECT_FALSE(machine().done());
    actor.signal = true;
    tick();
    EXPECT_TRUE(machine().done());
}

TEST_F(Steps, UntilOrAfterSaysWhichCameFirstAndTheConditionWinsATie) {
    play([]() -> Script<Actor> {
        for (;;) {
            const bool met = co_await until_or_after(signalled, 20ms);
            co_await act([](Actor& self) { self.signal = false; });
            co_await say(met ? "signal" : "time");
        }
    });
    tick(2);
    EXPECT_THAT(heard(), ElementsAre("time"));
    tick();
    actor.signal = true;
    tick();
    EXPECT_THAT(heard(), ElementsAre("signal"));
}

TEST_F(Steps, EachTickGetsTheDeltaOfEveryLaterTick) {
    play([]() -> Script<Actor> {
        co_await each_tick([](Actor& self, Duration delta) {
            self.health -= static_cast<int>(delta / 1ms);
            return self.health <= 70;
        });
        co_return finish();
    });
    EXPECT_EQ(actor.health, 100);
    tick(5);
    EXPECT_EQ(actor.health, 70);
    EXPECT_TRUE(machine().done());
}

struct Point {
    float x, y;
};

enum class Mood : std::uint8_t { calm, angry };

TEST_F(Steps, AnswersOfEveryRecordableKindComeBack) {
    play([]() -> Script<Actor> {
        const Point point = co_await ask([](Actor&) { return Point{1, 2}; });
        const Mood mood = co_await ask([](Actor&) { return Mood::angry; });
        const std::string name = co_await ask([](Actor&) { return std::string(40, 'n'); });
        const auto some = co_await ask([](Actor& self) { return std::optional(self.health); });
        const auto none = co_await ask([](Actor&) { return std::optional<std::string>(); });
        const Next next = co_await ask([](Actor&) { return finish(); });
        co_await next_frame();
        const bool same = point.x == 1 && point.y == 2 && mood == Mood::angry &&
                          name == std::string(40, 'n') && some == 100 && !none;
        co_await say(same ? "same" : "different");
        co_return next;
    });
    actor.health = 0;
    reload();
    tick();
    EXPECT_THAT(heard(), ElementsAre("same"));
    EXPECT_TRUE(machine().done());
}

Script<Actor, int> doubled_later(int number) {
    co_await next_frame();
    co_return 2 * number;
}

Script<Actor, void> add_later(int& total, int number) {
    total += co_await doubled_later(number);
}

TEST_F(Steps, ASubScriptThatWritesToItsCallerIsReplayedRatherThanSkipped) {
    play([]() -> Script<Actor> {
        int total = 0;
        for (int number = 1; number <= 3; ++number) co_await add_later(total, number);
        co_await say(total);
        co_return finish();
    });
    for (int round = 0; round < 3; ++round) {
        reload();
        tick();
    }
    EXPECT_THAT(heard(), ElementsAre("12"));
}

static_assert(detail::is_isolated<const std::vector<Point>&> && detail::is_isolated<const char*> &&
              detail::is_isolated<std::string_view> && detail::is_isolated<Duration>);
static_assert(!detail::is_isolated<int*> && !detail::is_isolated<std::span<int>> &&
              !detail::is_isolated<std::vector<int*>> &&
              !detail::is_isolated<std::function<void()>>);

Script<Actor, int> depth(int levels) {
    if (levels == 0) co_return co_await doubled_later(0);
    co_return 1 + co_await depth(levels - 1);
}

Script<Actor, int> one() {
    co_return 1;
}

TEST_F(Steps, ManyOrDeepSubScriptsLeaveTheStackFlat) {
    play([]() -> Script<Actor> {
        int total = 0;
        for (int call = 0; call < 200'000; ++call) total += co_await one();
        total += co_await depth(100'000);
        co_await say(total);
        co_return finish();
    });
    reload();
    tick();
    EXPECT_THAT(heard(), ElementsAre("300000"));
}

// Having no variable is what makes GCC 12.2 misplace this frame.
Script<Actor> awaits_in_conditions() {
    while (!co_await ask(signalled)) co_await next_frame();
    if (co_await until_or_after(hurt, 10ms)) co_return stay();
    co_await say(co_await doubled_later(1) + co_await ask(&Actor::health));
    co_return finish();
}

TEST_F(Steps, MayBeAwaitedInConditionsAndArguments) {
    play(awaits_in_conditions);
    for (int ticks = 0; ticks < 4; ++ticks) {
        actor.signal = ticks > 0;
        reload();
        tick();
    }
    EXPECT_THAT(heard(), ElementsAre("102"));
}

TEST_F(Steps, AScriptCannotCatchWhatAStepThrows) {
    play([]() -> Script<Actor> {
        try {
            co_await ask([](Actor&) -> int { throw std::runtime_error("no ammo"); });
        } catch (...) {
            ADD_FAILURE() << "a replay could never come this way";
        }
        co_await say("went on");
        co_return finish();
    });
    EXPECT_THAT(heard(), IsEmpty());
    EXPECT_TRUE(failed_with(machine().result(), ErrorCode::exception, "\"main\"", "no ammo"));
    EXPECT_THAT(logged, ElementsAre(HasSubstr("no ammo")));
}

Script<Actor> every_step() {
    int pass = 0;
    Checkpoint top(pass);
    for (; pass < 3; ++pass) {
        co_await top;
        co_await act([](Actor& self) { --self.health; });
        co_await ask([](Actor& self) { return self.health; });
        co_await doubled_later(pass);
        co_await delay(5ms);
        co_await steady_delay(5ms);
        co_await until_or_after(signalled, 5ms);
        co_await until([](Actor&) { return true; });
        co_await each_tick([](Actor&, Duration) { return true; });
    }
    co_return go_to("plain");
}

TEST_F(Steps, WarmStepsAndTransitionsDoNotAllocate) {
    const auto heal = [](Actor& self) { self.health = 52; };
    states.add("steps", every_step).when(hurt, "guarded");
    states.add("guarded", every_step).on_enter([](Actor& self) { self.health = 100; });
    states.add("plain", [](Actor&, Duration) { return go_to("steps"); }).on_exit(heal);
    MachineGroup group(states);
    Actor other;
    Machine member(group, other);
    ASSERT_TRUE(succeeded(member.start("steps")));
    enter("steps");
    const auto tick_both = [&] {
        tick();
        group.tick(10ms);
    };
    EXPECT_EQ(warm_allocations(tick_both, 500), 0U);
    EXPECT_FALSE(machine().done() || member.done());
}

}  // namespace
}  // namespace hitchless::test
