#include <stdexcept>
#include <thread>

#include "support/asset_world.hpp"

namespace hitchless::test {
namespace {

/// Stands for a GPU resource.
struct Texture {
    std::shared_ptr<void> resource;
};

/// Uploading takes 1 ms for each character of the file, and so does each release.
class MainStages : public AssetWorld {
public:
    MainStages() {
        assets->add_loader<Texture>(Note::decode,
                                    [this](const Note& note) { return upload(note); });
    }

    Task<Result<Texture>> upload(const Note& note) {
        ++live;
        Texture texture{std::shared_ptr<void>(nullptr, [this](void*) {
            EXPECT_EQ(std::this_thread::get_id(), main_thread);
            real_time += 1ms;
            --live;
        })};
        for (const char band : note.text) {
            co_await yield_if_over_budget();
            if (band == '!') co_return fail(ErrorCode::too_large, "out of video memory");
            if (band == '?') throw std::runtime_error("device lost");
            real_time += 1ms;
            ++bands;
        }
        co_return texture;
    }

    /// Loads that have all left the worker, and that no tick has seen yet.
    Batch<Texture> decoded_crowd(std::size_t count, std::size_t bands_each) {
        Batch<Texture> crowd =
            assets->load_all<Texture>(write_many(count, std::string(bands_each, '.')));
        const Load<Note> last = assets->load<Note>("gated");
        files->gate.wait_for_arrivals();
        return crowd;
    }

    void TearDown() override {
        AssetWorld::TearDown();
        assets.reset();
        EXPECT_EQ(live, 0);
    }

    std::thread::id main_thread = std::this_thread::get_id();
    int live = 0;
    int bands = 0;
};

TEST_F(MainStages, SpreadOverFramesWithinTheBudget) {
    write("big", std::string(9, '.'));
    const Load<Texture> load = assets->load<Texture>("big");
    tick_until([&] { return bands > 0; });
    for (const int expected : {2, 4, 6, 8}) {
        EXPECT_EQ(bands, expected);
        EXPECT_FALSE(load.done());
        EXPECT_EQ(assets->bytes_in_flight(), 9);
        tick();
    }
    EXPECT_TRUE(load.result());
}

TEST_F(MainStages, MayBePlainFunctions) {
    assets->add_loader<int>(Note::decode, [](Note& note) { return std::stoi(note.text); });
    write("number", "42");
    EXPECT_EQ(**finish(assets->load<int>("number")), 42);
}

TEST_F(MainStages, FailTheirLoadWithThePathAndFreeWhatTheyMade) {
    write("refused", "...!");
    write("throwing", "...?");
    EXPECT_TRUE(failed_with(finish(assets->load<Texture>("refused")), ErrorCode::too_large,
                            "refused: out of video memory"));
    EXPECT_TRUE(failed_with(finish(assets->load<Texture>("throwing")), ErrorCode::exception,
                            "throwing: device lost"));
    EXPECT_EQ(live, 0);
    EXPECT_EQ(assets->bytes_in_flight(), 0);
}

TEST_F(MainStages, AreCancelledMidwayWhenTheLastHandleIsDropped) {
    write("big", std::string(100, '.'));
    Load<Texture> load = assets->load<Texture>("big");
    tick_until([&] { return bands > 0; });
    load = {};
    tick(3);
    EXPECT_EQ(bands, 2);
    EXPECT_EQ(live, 0);
    EXPECT_EQ(assets->bytes_in_flight(), 0);
}

TEST_F(MainStages, ReleasingAndAskingAgainAtEachStageAlwaysLoads) {
    write("big", "......");
    for (int ticks_before = 0; ticks_before < 6; ++ticks_before) {
        for (int ticks_between = 0; ticks_between < 3; ++ticks_between) {
            Load<Texture> load = assets->load<Texture>("big");
            if (ticks_before > 0) drain_worker();
            tick(ticks_before - 1);
            load = {};
            tick(ticks_between);
            int results = 0;
            assets->load<Texture>("big").then(
                [&](const Result<Asset<Texture>>& texture) { results += texture ? 1 : 100; });
            tick_until([&] { return results > 0; });
            settle();
            EXPECT_EQ(results, 1);
            EXPECT_EQ(live, 0);
        }
    }
}

TEST_F(MainStages, ReleasingFiveThousandSlowAssetsHoldsTheBudget) {
    ASSERT_TRUE(runtime.wait(assets->load_all<Texture>(write_many(5000, ""))));
    ASSERT_EQ(live, 5000);
    while (live > 0) {
        const Duration before = real_time;
        tick();
        ASSERT_EQ(real_time - before, 2ms);
    }
}

TEST_F(MainStages, OthersStillFinishUnderAConstantStreamOfUrgentUploads) {
    write("modest", "....");
    const Load<Texture> modest = assets->load<Texture>("modest", Priority::low);
    std::vector<Load<Texture>> urgent;
    for (const std::string& path : write_many(200, std::string(50, '.'))) {
        if (modest.done()) break;
        urgent.push_back(assets->load<Texture>(path, Priority::urgent));
        drain_worker();
    }
    EXPECT_TRUE(modest.done());
}

TEST_F(MainStages, CompleteDuringABlockingWaitWhileTheGameStandsStill) {
    struct Patient {};
    assets->add_loader<Patient>(Note::decode, [&](const Note&) -> Task<Patient> {
        co_await frames(2);
        co_await delay(3ms);
        co_await assets->load<Texture>("big");
        co_return Patient();
    });
    write("big", ".........");
    const Promise<> promise(runtime);
    const TaskHandle woken = scope.spawn([&]() -> Task<> { co_await promise.future(); });
    tick();
    const TaskHandle spawned = scope.spawn([]() -> Task<> { co_return; });
    promise.set();

    EXPECT_TRUE(runtime.wait(assets->load<Patient>("big")));
    EXPECT_EQ(bands, 9);
    EXPECT_FALSE(woken.done() || spawned.done());
    EXPECT_EQ(runtime.frame(), 1);
    tick();
    EXPECT_TRUE(woken.done() && spawned.done());
}

TEST_F(MainStages, ABlockingWaitInsideATickFailsInsteadOfDeadlocking) {
    write("big", ".");
    run_task([&]() -> Task<> {
        EXPECT_TRUE(failed_with(runtime.wait(assets->load<Texture>("big")),
                                ErrorCode::invalid_argument, "co_await"));
        co_return;
    });
}

TEST_F(MainStages, ARaisedLoadOvertakesThoseThatWaitForTheMainThread) {
    const Batch<Texture> crowd = decoded_crowd(100, 2);
    // The first has not been admitted yet, and the second has.
    for (const std::size_t index : {90U, 80U}) {
        crowd[index].set_priority(Priority::urgent);
        tick(2);
        EXPECT_TRUE(crowd[index].done()) << index;
    }
    EXPECT_LT(crowd.finished(), 10);
}

TEST_F(MainStages, ARaisedLoadOvertakesThoseThatAreBetweenSlices) {
    const Batch<Texture> crowd = decoded_crowd(20, 6);
    tick_until([&] { return live == 20; });
    crowd[19].set_priority(Priority::urgent);
    tick(3);
    EXPECT_TRUE(crowd[19].done());
}

TEST_F(MainStages, OneThatIsCancelledMayAskForItsOwnPathAgain) {
    Load<int> again;
    assets->add_loader<int>(Note::decode, [&](const Note&) -> Task<int> {
        if (again.valid()) co_return 7;
        const OnExit retry([&] { again = assets->load<int>("number"); });
        trace.emplace_back("began");
        for (;;) co_await next_frame();
    });
    write("number", "");
    Load<int> load = assets->load<int>("number");
    tick_until([&] { return !trace.empty(); });
    load = {};
    settle();
    ASSERT_TRUE(again.done());
    EXPECT_EQ(**again.result(), 7);
}

TEST_F(MainStages, ACallbackMayDestroyTheService) {
    write("small", ".");
    assets->load<Texture>("small").then([&](const Result<Asset<Texture>>&) { assets.reset(); });
    const Load<Texture> pending = assets->load<Texture>("gated");
    tick_until([&] { return !assets; });
    EXPECT_TRUE(failed_with(pending.result(), ErrorCode::cancelled, "gated"));
    files->gate.open();
    settle();
}

}  // namespace
}  // namespace hitchless::test
