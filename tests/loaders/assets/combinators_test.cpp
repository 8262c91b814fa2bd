#include "support/asset_world.hpp"

namespace hitchless::test {
namespace {

class CombinedLoads : public AssetWorld {
public:
    CombinedLoads() {
        write("a", "1");
        write("b", "2");
        write("gated", "3");
    }
};

TEST_F(CombinedLoads, WhenAllGivesTheAssetsOfLoadsBatchesAndRanges) {
    run_task([&]() -> Task<> {
        const auto both =
            co_await when_all(assets->load<Note>("a"), assets->load_all<Note>({"b", "a"}));
        const auto& [note, notes] = both.value();
        trace = {note->text, notes.at(0)->text, notes.at(1)->text};

        const std::vector loads{assets->load<Note>("b"), assets->load<Note>("a")};
        const auto all = co_await when_all(loads);
        for (const Asset<Note>& each : all.value()) trace.push_back(each->text);
    });
    EXPECT_THAT(trace, ElementsAre("1", "2", "1", "2", "1"));
}

TEST_F(CombinedLoads, WhenAllFailsWithTheFirstFailureAndCancelsTheRest) {
    run_task([&]() -> Task<> {
        const Load<Note> missing = assets->load<Note>("missing");
        const auto both = co_await when_all(missing, assets->load_all<Note>({"gated", "a"}));
        EXPECT_TRUE(failed_with(both, ErrorCode::not_found, "missing"));
    });
    tick();
    EXPECT_EQ(assets->loads_in_flight(), 0);
}

TEST_F(CombinedLoads, WhenAnyGivesTheFirstToLoadAndCancelsATemporaryLoser) {
    run_task([&]() -> Task<> {
        const Load<Note> quick = assets->load<Note>("a");
        const auto first = co_await when_any(assets->load_all<Note>({"gated"}), quick);
        EXPECT_EQ(first.value().index, 1);
        EXPECT_EQ(first.value().get<1>()->text, "1");
    });
    tick();
    EXPECT_EQ(assets->loads_in_flight(), 0);
}

TEST_F(CombinedLoads, ATimeoutCancelsATemporaryButLetsAVariableGoOn) {
    run_task([&]() -> Task<> {
        const Load<Note> kept = assets->load<Note>("gated");
        const auto late = co_await timeout(kept, 50ms);
        EXPECT_TRUE(failed_with(late, ErrorCode::timed_out));
        const auto dropped = co_await timeout(assets->load_all<Note>({"a", "b"}), 50ms);
        EXPECT_TRUE(failed_with(dropped, ErrorCode::timed_out));

        files->gate.open();
        const auto note = co_await timeout(kept, Duration::max());
        trace.push_back(note.value()->text);
    });
    settle();
    EXPECT_THAT(trace, ElementsAre("3"));
    EXPECT_THAT(files->reads(), ElementsAre("gated"));
}

}  // namespace
}  // namespace hitchless::test
