#include "support/allocations.hpp"
#include "support/folders.hpp"
#include "support/profile_log.hpp"
#include "support/world.hpp"
#include "trace/span.hpp"

namespace hitchless::test {
namespace {

class Profiling : public testing::Test {
public:
    std::shared_ptr<ProfileLog> log = std::make_shared<ProfileLog>();
    std::optional<Runtime> runtime{RuntimeOptions{.workers = 1, .profiler = log}};
};

TEST_F(Profiling, ATickShowsItsPhasesWithTheGamesZonesInside) {
    Scope scope(*runtime);
    runtime->post([&] { const ProfileZone zone(runtime->profiler(), "posted"); });
    scope.spawn([&]() -> Task<> {
        co_await end_of_frame();
        const ProfileZone zone(runtime->profiler(), "camera", "left");
    });
    runtime->tick(1ms);
    EXPECT_THAT(log->zones_on("main"),
                ElementsAre("tick", " budgeted work", "  posted", " fixed steps", " frame",
                            " conditions", " end of frame", "  camera left"));
}

TEST_F(Profiling, AJobIsAZoneOfANamedWorker) {
    const auto work = [&] { const ProfileZone zone(runtime->profiler(), "find path"); };
    EXPECT_TRUE(succeeded(runtime->wait(runtime->run(work))));
    EXPECT_THAT(log->zones_on("hitchless work"), ElementsAre("job", " find path"));
    EXPECT_EQ(log->zones_on("main").at(0), "wait");
}

TEST_F(Profiling, ATickCountsSpareBuffers) {
    runtime->wait(runtime->run([&] { return runtime->buffers().allocate(1024); })).value();
    runtime->tick(1ms);
    EXPECT_EQ(log->counter("spare buffer bytes"), 1024);
}

TEST_F(Profiling, EachSaveIsASpanAndOneThatGivesWayIsCancelled) {
    const TemporaryFolder folder;
    const std::string path = folder.path();
    const SaveSlots slots(*runtime, {.folder = path});
    Gate gate;
    runtime->run([&] { gate.pass(); }).detach();
    gate.wait_for_arrivals();
    slots.write("a", std::string("older"));
    slots.write("a", std::string("newer"));
    gate.open();
    EXPECT_FALSE(runtime->wait(slots.read("b")));
    EXPECT_FALSE(runtime->wait(slots.read("")));
    EXPECT_THAT(log->story_of("save a"), ElementsAre("queued", "cancelled", "queued", "disk",
                                                     "disk on hitchless work", "ok"));
    EXPECT_EQ(log->story_of("read save b").back(), "not_found");
    EXPECT_THAT(log->story_of("read save"), ElementsAre("queued", "invalid_argument"));
}

TEST_F(Profiling, EachRuntimeHasItsOwnHookAndLetsGoOfIt) {
    Runtime other({.workers = 1});
    other.tick(1ms);
    EXPECT_EQ(other.profiler(), nullptr);
    EXPECT_THAT(log->zones_on("main"), IsEmpty());
    runtime.reset();
    EXPECT_EQ(log.use_count(), 1);
}

TEST_F(Profiling, ASpanEndsOnceAndAsCancelledIfNothingElse) {
    {
        detail::Span span;
        span.begin(log.get(), "save", "a");
        static_cast<void>(span.work("write", "a"));
        span.end(Result<>(fail(ErrorCode::io)));
        span.end("ok");
        span.enter("too late");
        span.begin(log.get(), "save", "b");
    }
    EXPECT_THAT(log->story_of("save a"), ElementsAre("queued", "write", "write on main", "io"));
    EXPECT_THAT(log->story_of("save b"), ElementsAre("queued", "cancelled"));
}

TEST(ProfilingCost, RecordingAllocatesNothingEvenOnceItIsFull) {
    const auto recorder = std::make_shared<TraceRecorder>(TraceOptions{.memory_bytes = 0});
    Runtime runtime({.workers = 1, .profiler = recorder});
    const std::string path(300, 'p');
    const auto frame = [&] {
        detail::Span span;
        span.begin(runtime.profiler(), "load", path);
        const ProfileZone zone = span.work("read", path);
        runtime.tick(1ms);
    };
    EXPECT_EQ(warm_allocations(frame), 0);
    EXPECT_TRUE(recorder->overflowed());
}

}  // namespace
}  // namespace hitchless::test
