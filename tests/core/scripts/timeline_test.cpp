#include "stage.hpp"

namespace hitchless::test {
namespace {

struct Timelines : Stage {
    static Result<Timeline<Actor>> make(std::vector<Beat> beats, TimelineOptions options = {}) {
        return Timeline<Actor>::make(
            std::move(beats),
            {{"say", [](Actor& self, const Beat& beat) { self.said.push_back(beat.text); }},
             {"count", [](Actor& self) { ++self.health; }}},
            options);
    }

    static Beat line(Duration at, const char* text) {
        return {.at = at, .action = "say", .text = text};
    }
};

TEST_F(Timelines, BeatsPlayInOrderOfTimeAndThenAsListed) {
    states.add(
        "scene",
        make({line(25ms, "c"), line(0ms, "a"), line(21ms, "b"), line(25ms, "d")}, {.length = 50ms})
            .value(),
        go_to("after"));
    states.add("after");
    enter("scene");
    tick(2);
    EXPECT_THAT(heard(), ElementsAre("a"));
    tick(2);
    EXPECT_THAT(heard(), ElementsAre("b", "c", "d"));
    EXPECT_EQ(machine().state(), "scene");
    tick();
    EXPECT_EQ(machine().state(), "after");
}

TEST_F(Timelines, AnIntroductionPlaysOnceAndTheLoopSurvivesRestores) {
    states.add("scene", make({line(0ms, "intro"), line(20ms, "one"), line(35ms, "two")},
                             {.length = 45ms, .plays = 3, .loop_start = 20ms})
                            .value());
    int ticks = 0;
    for (enter("scene"); !machine().done(); ++ticks) {
        reload();
        tick();
    }
    EXPECT_THAT(heard(), ElementsAre("intro", "one", "two", "one", "two", "one", "two"));
    EXPECT_EQ(ticks, 10);
}

TEST_F(Timelines, AnHourOfLoopingNeitherDriftsNorGrows) {
    const TimelineOptions looped{.length = 70ms, .plays = TimelineOptions::forever};
    states.add("pulse", make({{70ms, "count"}}, looped).value());
    for (const Duration frame : {16'666'667ns, 6'944'444ns, 1'000'000'000ns}) {
        actor.health = 0;
        enter("pulse");
        Duration elapsed{};
        for (; elapsed < 1h; elapsed += frame) machine().tick(frame);
        EXPECT_EQ(actor.health, elapsed / 70ms);
        EXPECT_LT(reload(), 64U);
    }
}

TEST_F(Timelines, BadDataIsNamed) {
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    EXPECT_TRUE(failed_with(make({line(0s, ""), {1s, "sya"}}), invalid, "beats[1]", "sya"));
    EXPECT_TRUE(failed_with(make({line(-1s, "")}), invalid, "beats[0]"));
    EXPECT_TRUE(failed_with(make({line(2s, "")}, {.length = 1s}), invalid, "length"));
    EXPECT_TRUE(failed_with(make({line(0s, "")}, {.plays = 2}), invalid, "takes no time"));
    EXPECT_TRUE(failed_with(make({}, {.plays = 0}), invalid, "forever"));
    EXPECT_TRUE(failed_with(make({}, {.loop_start = 1s}), invalid, "loop_start"));
}

}  // namespace
}  // namespace hitchless::test
