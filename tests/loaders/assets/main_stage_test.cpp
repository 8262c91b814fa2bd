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

}  // namespace
}  // namespace hitchless::test
