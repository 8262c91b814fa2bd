#include <hitchless/core/fetches.hpp>

#include "support/asset_world.hpp"
#include "support/counting_allocator.hpp"
#include "support/profile_log.hpp"

namespace hitchless::test {
namespace {

struct Uploaded {};

/// Has each file fetched first.
class DistantSource final : public MemorySource {
public:
    explicit DistantSource(Runtime& runtime) : runtime_(runtime) {}

private:
    Result<StoredFile> read_or_fetch(const std::string& path, std::size_t max_bytes,
                                     BufferAllocator& allocator, Fetches& fetches) override {
        const auto fetch = [&] { return Fetch<int>{runtime_.run([] { return 0; })}; };
        if (fetches.get<int>(this, path, fetch) == nullptr) return Fetches::later();
        return read(path, max_bytes, allocator);
    }

    Runtime& runtime_;
};

class HookedLoads : public testing::Test {
public:
    void SetUp() override {
        ASSERT_TRUE(files->write("note", "text"));
        ASSERT_TRUE(files->write("bad", "bad"));
        ASSERT_TRUE(succeeded(runtime.wait(assets.mount(files))));
    }

    std::shared_ptr<ProfileLog> log = std::make_shared<ProfileLog>();
    std::shared_ptr<CountingAllocator> memory = std::make_shared<CountingAllocator>();
    std::shared_ptr<SpySource> files = std::make_shared<SpySource>();
    Runtime runtime{{.workers = 1, .allocator = memory, .profiler = log}};
    Assets assets{runtime, {.cache_bytes = 0}};
};

TEST_F(HookedLoads, ShowEachStageAndEachSliceOnItsThread) {
    assets.add_loader<Uploaded>(Note::decode, [](const Note&) -> Task<Result<Uploaded>> {
        co_await next_frame();
        co_await next_frame();
        co_return Uploaded{};
    });
    ASSERT_TRUE(succeeded(runtime.wait(assets.load<Uploaded>("note"))));
    EXPECT_EQ(log->story_of("load note"),
              (ProfileLog::Lines{"queued", "read", "read on hitchless work", "decode",
                                 "decode on hitchless work", "waiting for the main thread",
                                 "main-thread stage", "slice on main", "slice on main",
                                 "slice on main", "ok"}));
}

TEST_F(HookedLoads, ShowTheWaitForAFetch) {
    const auto distant = std::make_shared<DistantSource>(runtime);
    ASSERT_TRUE(distant->write("far", "text"));
    assets.mount(distant);
    ASSERT_TRUE(succeeded(runtime.wait(assets.load<Note>("far"))));
    ProfileLog::Lines stages = log->story_of("load far");
    std::erase_if(stages, [](const std::string& line) { return line.find(" on ") != line.npos; });
    EXPECT_THAT(stages, ElementsAre("queued", "read", "waiting for the network", "queued", "read",
                                    "decode", "waiting for the main thread", "ok"));
}

TEST_F(HookedLoads, EndWithTheirOutcome) {
    EXPECT_FALSE(runtime.wait(assets.load<Note>("bad")));
    EXPECT_FALSE(runtime.wait(assets.load<Note>("missing")));
    EXPECT_EQ(log->story_of("load bad").back(), "corrupt");
    EXPECT_EQ(log->story_of("load missing").back(), "not_found");
}

TEST_F(HookedLoads, EndAsCancelledWhetherQueuedOrBeingRead) {
    ASSERT_TRUE(files->write("gated", "text"));
    {
        const Load<Note> being_read = assets.load<Note>("gated");
        files->gate.wait_for_arrivals();
        const Load<Note> queued = assets.load<Note>("note");
    }
    for (int count = 0; count < 3; ++count) runtime.tick(1ms);
    files->gate.open();
    ASSERT_TRUE(succeeded(runtime.wait(runtime.run([] {}, Priority::low))));
    runtime.tick(1ms);
    EXPECT_EQ(log->story_of("load gated").back(), "cancelled");
    EXPECT_THAT(log->story_of("load note"), ElementsAre("queued", "cancelled"));
}

TEST_F(HookedLoads, TakeTheirPixelsFromTheAllocator) {
    ASSERT_TRUE(files->write("big.pgm", "P5 100 100 255\n" + std::string(10'000, 'x')));
    memory->limit = 20'000;
    EXPECT_TRUE(
        failed_with(runtime.wait(assets.load<Image>("big.pgm")), ErrorCode::too_large, "big.pgm"));
    memory->limit = 100'000;
    const Result<Asset<Image>> image = runtime.wait(assets.load<Image>("big.pgm"));
    ASSERT_TRUE(succeeded(image));
    EXPECT_TRUE(memory->gave((*image)->pixels().data()));
    EXPECT_EQ(memory->calls_on_main_thread, 0);
}

}  // namespace
}  // namespace hitchless::test
