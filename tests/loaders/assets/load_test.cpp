#include <random>
#include <stdexcept>
#include <thread>

#include "support/asset_world.hpp"

namespace hitchless::test {
namespace {

using Loads = AssetWorld;

TEST_F(Loads, HappenOncePerPathAndType) {
    struct Length {
        std::size_t bytes;
    };
    assets->add_loader<Length>([](AssetFile& file) { return Length{file.bytes().size()}; });
    write("art/sky", "blue");
    const Load<Note> first = assets->load<Note>("art/sky");
    const Load<Note> second = assets->load<Note>(".\\art//sky");
    EXPECT_EQ(*finish(first), *finish(second));
    EXPECT_TRUE(assets->load<Note>("art/sky").done());
    EXPECT_EQ((*finish(assets->load<Length>("art/sky")))->bytes, 4);
    EXPECT_EQ(files->reads().size(), 2);
}

TEST_F(Loads, ThatFailWakeEveryWaiterWithThePathAndTheCause) {
    struct Unknown {};
    struct Throwing {};
    assets->add_loader<Throwing>([](AssetFile&) -> Throwing { throw std::runtime_error("boom"); });
    write("broken", "bad");
    const auto expect = [&](auto load, ErrorCode code, const char* cause) {
        int woken = 0;
        const auto wait = [&]() -> Task<> {
            const auto result = co_await load;
            EXPECT_TRUE(failed_with(result, code, load.path(), cause));
            ++woken;
        };
        scope.spawn(wait);
        scope.spawn(wait);
        tick_until([&] { return woken == 2; });
    };
    expect(assets->load<Note>("missing"), ErrorCode::not_found, "not found in memory");
    expect(assets->load<Note>("broken"), ErrorCode::corrupt, "not a note");
    expect(assets->load<Image>("broken"), ErrorCode::unsupported, "");
    expect(assets->load<Throwing>("broken"), ErrorCode::exception, "boom");
    expect(assets->load<Unknown>("broken"), ErrorCode::unsupported, "add_loader");
}

TEST_F(Loads, ThatFailedAreTriedAgainWhenAskedAgain) {
    const Load<Note> failed = assets->load<Note>("late");
    ASSERT_FALSE(finish(failed));
    write("late", "here");
    EXPECT_EQ(text_of("late"), "here");
    EXPECT_FALSE(failed.result());
}

TEST_F(Loads, OverTheFileLimitAreRefused) {
    start({.max_file_bytes = 3});
    write("long", "four");
    EXPECT_TRUE(
        failed_with(finish(assets->load<Note>("long")), ErrorCode::too_large, "max_file_bytes"));
}

TEST_F(Loads, AreNeverReadOnceTheLastHandleIsDropped) {
    write("dropped", "");
    write("kept", "");
    occupy_worker();
    static_cast<void>(assets->load<Note>("dropped"));
    const Load<Note> kept = assets->load<Note>("kept");
    static_cast<void>(assets->load<Note>("kept"));
    gate.open();
    EXPECT_TRUE(finish(kept));
    EXPECT_THAT(files->reads(), ElementsAre("kept"));
}

TEST_F(Loads, HoldNothingOnceTheirRequesterIsKilled) {
    write("gated", std::string(100'000, 'x'));
    scope.spawn([&]() -> Task<> { co_await assets->load<Note>("gated"); });
    tick();
    files->gate.wait_for_arrivals();
    scope.cancel_all();
    tick();
    EXPECT_EQ(assets->loads_in_flight(), 0);
    files->gate.open();
    settle();
    EXPECT_EQ(assets->bytes_in_flight(), 0);
    EXPECT_EQ(assets->usage().count, 0);
}

TEST_F(Loads, StopStartingAtTheInFlightLimit) {
    start({.in_flight_bytes = 3000});
    settle();
    const Batch<Note> batch = assets->load_all<Note>(write_many(10, std::string(1000, 'x')));
    // Without a tick nothing is handed over. A low job runs only when no load can.
    Gate passed;
    passed.open();
    runtime.run([&] { passed.pass(); }, Priority::low).detach();
    passed.wait_for_arrivals();
    EXPECT_EQ(files->reads().size(), 3);
    EXPECT_EQ(assets->bytes_in_flight(), 3000);
    tick_until([&] { return batch.done(); });
    EXPECT_EQ(assets->bytes_in_flight(), 0);
}

TEST_F(Loads, AnUrgentOneOvertakesTenThousandQueued) {
    occupy_worker();
    const Batch<Note> crowd = assets->load_all<Note>(write_many(10'000, ""));
    tick();
    write("new", "");
    const Load<Note> raised = crowd[9000];
    raised.set_priority(Priority::urgent);
    const Load<Note> asked_again = assets->load<Note>("9500", Priority::high);
    const Load<Note> urgent = assets->load<Note>("new", Priority::urgent);
    crowd[0].set_priority(Priority::low);
    gate.open();
    tick_until([&] { return crowd.done(); });
    std::vector<std::string> reads = files->reads();
    EXPECT_EQ(reads.size(), 10'001);
    reads.resize(4);
    EXPECT_THAT(reads, ElementsAre("9000", "new", "9500", "1"));
}

TEST_F(Loads, CallBackWithoutCoroutinesAndStayWantedUntilThen) {
    write("note", "text");
    assets->load<Note>("note").then(
        [&](Result<Asset<Note>> note) { trace.push_back((*note)->text); });
    tick_until([&] { return !trace.empty(); });
    EXPECT_THAT(trace, ElementsAre("text"));
}

TEST_F(Loads, ShowThePlaceholderWhileLoadingAndAfterFailure) {
    write("gated", "real");
    const Load<Note> slow = assets->load<Note>("gated");
    EXPECT_EQ(slow.get(), nullptr);
    assets->set_placeholder(Note{"stand-in"});
    EXPECT_EQ(slow.get()->text, "stand-in");
    files->gate.open();
    ASSERT_TRUE(finish(slow));
    EXPECT_EQ(slow.get()->text, "real");
    EXPECT_EQ(assets->load<Note>("../refused").get()->text, "stand-in");
}

TEST_F(Loads, HandlesMayBeCopiedAndDroppedOnOtherThreads) {
    write("note", "text");
    for (int round = 0; round < 100; ++round) {
        const std::jthread reader([note = *finish(assets->load<Note>("note"))]() mutable {
            const Asset<Note> copy = std::exchange(note, {});
            EXPECT_EQ(copy->text, "text");
        });
        tick();
        EXPECT_EQ(text_of("note"), "text");
    }
    settle();
    EXPECT_EQ(assets->usage().count, 0);
}

TEST_F(Loads, DestroyingTheServiceEndsAThousandPendingOnesAtOnceWithNoLateCallback) {
    write("gated", "");
    write("held", "text");
    const Asset<Note> held = *finish(assets->load<Note>("held"));
    const Load<Note> reading = assets->load<Note>("gated");
    files->gate.wait_for_arrivals();
    const Batch<Note> batch = assets->load_all<Note>(write_many(1000, ""));
    reading.then([](const Result<Asset<Note>>&) { ADD_FAILURE() << "called back"; });
    Result<> seen;
    scope.spawn([&]() -> Task<> { seen = (co_await reading).map([](auto&&) {}); });
    tick();

    assets.reset();
    EXPECT_TRUE(failed_with(batch.result(), ErrorCode::cancelled, "999 more"));
    files->gate.open();
    settle();
    EXPECT_TRUE(failed_with(seen, ErrorCode::cancelled, "gated"));
    EXPECT_THAT(files->reads(), ElementsAre("held", "gated"));
    EXPECT_EQ(held->text, "text");
}

TEST(LoadsAtShutdown, EndAsCancelledWhenTheRuntimeGoesFirst) {
    struct Slow {};
    std::optional<Runtime> runtime(RuntimeOptions{.workers = 1});
    Assets assets(*runtime);
    const auto files = std::make_shared<MemorySource>();
    ASSERT_TRUE(files->write("file", ""));
    assets.mount(files);
    bool finishing = false;
    assets.add_loader<Slow>(Note::decode, [&](const Note&) -> Task<Slow> {
        finishing = true;
        for (;;) co_await next_frame();
    });
    const Load<Slow> slow = assets.load<Slow>("file");
    while (!finishing) runtime->tick(1ms);
    const Batch<Note> batch = assets.load_all<Note>(std::vector<std::string>(1000, "missing"));
    runtime.reset();
    EXPECT_TRUE(failed_with(slow.result(), ErrorCode::cancelled));
    EXPECT_TRUE(batch.done());
}

TEST_F(Loads, RandomRequestsReleasesAndPriorityChangesAlwaysEndWithTheRightValue) {
    struct Staged {
        std::string text;
    };
    for (const std::size_t cache_bytes : {0U, 3000U}) {
        start({.cache_bytes = cache_bytes, .in_flight_bytes = 4});
        assets->add_loader<Staged>(Note::decode, [](Note note) -> Task<Staged> {
            co_await next_frame();
            co_return Staged{note.text};
        });
        for (int file = 0; file < 12; ++file) write(std::to_string(file), std::to_string(file));
        std::mt19937 random(3);
        std::vector<Load<Staged>> slots(8);
        for (int step = 0; step < 5000; ++step) {
            Load<Staged>& slot = slots[random() % slots.size()];
            const auto priority = static_cast<Priority>(random() % 4);
            switch (random() % 8) {
                case 0: slot = {}; break;
                case 1:
                case 2: tick(); break;
                case 3:
                    if (slot.valid()) slot.set_priority(priority);
                    break;
                case 4:
                    if (slot.valid()) {
                        ASSERT_EQ((*finish(slot))->text, slot.path());
                    }
                    break;
                default: slot = assets->load<Staged>(std::to_string(random() % 12), priority);
            }
        }
        slots.clear();
        settle();
        EXPECT_EQ(assets->loads_in_flight(), 0);
        EXPECT_EQ(assets->bytes_in_flight(), 0);
        EXPECT_EQ(assets->usage().bytes, assets->usage().cached_bytes);
    }
}

TEST_F(Loads, ThatWereRefusedNeverReloadAndEndWithTheirService) {
    const Load<Note> refused = assets->load<Note>("../outside");
    const TaskHandle waiter = scope.spawn([&]() -> Task<> {
        const Result<> changed = co_await refused.changed();
        EXPECT_TRUE(failed_with(changed, ErrorCode::cancelled));
    });
    assets->reload();
    settle();
    EXPECT_THAT(files->reads(), IsEmpty());

    refused.then([](const Result<Asset<Note>>&) { ADD_FAILURE() << "called back"; });
    assets.reset();
    tick();
    EXPECT_TRUE(waiter.done());
}

TEST_F(Loads, AreMeasuredByAMemorySizeOfAnySignature) {
    struct Mesh {
        int memory_size() { return size++; }
        int size = 1000;
    };
    assets->add_loader<Mesh>([](AssetFile&) { return Mesh(); });
    write("mesh", "");
    const Result<Asset<Mesh>> mesh = finish(assets->load<Mesh>("mesh"));
    EXPECT_EQ(assets->usage<Mesh>().bytes, 1000);
}

}  // namespace
}  // namespace hitchless::test
