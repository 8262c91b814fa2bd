#include <deque>

#include <hitchless/core/fetches.hpp>

#include "support/asset_world.hpp"

namespace hitchless::test {
namespace {

/// Answers nothing until the test does.
class SlowSource final : public Source {
public:
    struct Order {
        std::string path;  ///< Empty for opening.
        Promise<std::string> reply;
        Priority priority;
    };

    explicit SlowSource(Runtime& runtime) : runtime_(runtime) {}

    std::string name() const override { return "slow"; }
    Result<std::vector<std::string>> list() override { return std::vector<std::string>{"far"}; }
    Result<StoredFile> read(const std::string&, std::size_t, BufferAllocator&) override {
        return fail(ErrorCode::unsupported);
    }

    Result<std::shared_ptr<RangedFile>> open_or_fetch(Fetches& fetches) override {
        if (!opens_slowly) return nullptr;
        return order("", fetches).map([](const auto&) { return std::shared_ptr<RangedFile>(); });
    }

    Result<StoredFile> read_or_fetch(const std::string& path, std::size_t,
                                     BufferAllocator& allocator, Fetches& fetches) override {
        return order(path, fetches).map([&](const std::string& text) {
            StoredFile file{*allocator.allocate(text.size())};
            text.copy(reinterpret_cast<char*>(file.bytes.data()), text.size());
            return file;
        });
    }

    Order* at(std::size_t index) {
        const std::scoped_lock lock(mutex_);
        return index < orders_.size() ? &orders_[index] : nullptr;
    }

    bool opens_slowly = false;

private:
    Result<std::string> order(const std::string& path, Fetches& fetches) {
        const Result<std::string>* text = fetches.get<std::string>(this, path, [&] {
            const std::scoped_lock lock(mutex_);
            orders_.push_back({path, Promise<std::string>(runtime_), fetches.priority()});
            Order& made = orders_.back();
            return Fetch<std::string>{made.reply.future(),
                                      [&made](Priority priority) { made.priority = priority; }};
        });
        if (text == nullptr) return Fetches::later();
        return *text;
    }

    Runtime& runtime_;
    std::mutex mutex_;
    std::deque<Order> orders_;
};

/// Its own text, and then that of each file that a letter of it names, or "?" for one that fails.
struct Joined {
    static Joined decode(AssetFile& file) {
        const Buffer letters = file.take_bytes();
        Joined joined{std::string(letters.text())};
        for (const char letter : letters.text()) {
            const Result<Buffer> part = file.include(std::string(1, letter));
            joined.text += part ? part->text() : "?";
        }
        return joined;
    }

    std::string text;
};

class Fetching : public AssetWorld {
public:
    SlowSource::Order& order(std::size_t index) {
        tick_until([&] { return slow->at(index) != nullptr; });
        settle();
        return *slow->at(index);
    }

    std::shared_ptr<SlowSource> slow = std::make_shared<SlowSource>(runtime);
};

TEST_F(Fetching, ALoadThatWaitsHoldsNoWorkerAndNoMemory) {
    assets->mount(slow);
    const auto near = std::make_shared<MemorySource>();
    ASSERT_TRUE(near->write("near", "local"));
    assets->mount(near);
    const Batch<Note> far = assets->load_all<Note>({"a", "b", "c", "d"});
    order(3);
    EXPECT_EQ(assets->bytes_in_flight(), 0);
    EXPECT_EQ(text_of("near"), "local");
    for (std::size_t index = 0; index < 4; ++index) order(index).reply.set(order(index).path + "!");
    EXPECT_EQ((*finish(far[2]))->text, "c!");
    EXPECT_EQ(slow->at(4), nullptr);
}

TEST_F(Fetching, OnlyNotFoundLetsAnEarlierMountAnswer) {
    write("note", "base");
    assets->mount(slow);
    Load<Note> load = assets->load<Note>("note");
    order(0).reply.set(fail(ErrorCode::offline));
    EXPECT_TRUE(failed_with(finish(load), ErrorCode::offline, "note"));
    load = assets->load<Note>("note");
    order(1).reply.set(fail(ErrorCode::not_found));
    EXPECT_EQ((*finish(load))->text, "base");
}

TEST_F(Fetching, DroppingTheLastHandleDropsTheFetch) {
    assets->mount(slow);
    std::optional load = assets->load<Note>("note");
    EXPECT_TRUE(order(0).reply.wanted());
    load.reset();
    tick_until([&] { return !slow->at(0)->reply.wanted(); });
    EXPECT_EQ(assets->loads_in_flight(), 0);
}

TEST_F(Fetching, TheSourceHearsOfEachPriority) {
    assets->mount(slow);
    const Load<Note> load = assets->load<Note>("note", Priority::low);
    EXPECT_EQ(order(0).priority, Priority::low);
    load.set_priority(Priority::urgent);
    EXPECT_EQ(order(0).priority, Priority::urgent);
    order(0).reply.set("text");
    EXPECT_EQ((*finish(load))->text, "text");
}

TEST_F(Fetching, ALoaderRunsAgainOnceEachIncludeHasArrivedAndNothingIsFetchedTwice) {
    assets->mount(slow);
    const Load<Joined> load = assets->load<Joined>("main");
    order(0).reply.set("abac");
    order(1).reply.set("1");
    order(2).reply.set(fail(ErrorCode::offline));
    order(3).reply.set("3");
    EXPECT_EQ((*finish(load))->text, "abac1?13");
    EXPECT_EQ(slow->at(4), nullptr);
}

TEST_F(Fetching, AllWhoWaitShareOneOpeningAndTheNextLoadTriesAgain) {
    write("note", "base");
    slow->opens_slowly = true;
    const Future<> mounted = assets->mount(slow);
    const Load<Note> first = assets->load<Note>("note");
    const Future<std::vector<std::string>> listed = assets->list();
    order(0).reply.set(fail(ErrorCode::offline));
    EXPECT_TRUE(failed_with(finish(mounted), ErrorCode::offline, "cannot mount slow"));
    EXPECT_TRUE(failed_with(finish(first), ErrorCode::offline, "cannot mount slow"));
    EXPECT_TRUE(failed_with(finish(listed), ErrorCode::offline));
    EXPECT_EQ(slow->at(1), nullptr);

    const Load<Note> second = assets->load<Note>("note");
    order(1).reply.set("");
    order(2).reply.set("patch");
    EXPECT_EQ((*finish(second))->text, "patch");
    EXPECT_THAT(*finish(assets->list()), ElementsAre("far", "note"));
}

TEST_F(Fetching, AMountThatIsNotThereIsPassedOver) {
    write("note", "base");
    slow->opens_slowly = true;
    const Future<> mounted = assets->mount(slow);
    order(0).reply.set(fail(ErrorCode::not_found));
    EXPECT_TRUE(failed_with(finish(mounted), ErrorCode::not_found));
    EXPECT_EQ(text_of("note"), "base");
}

TEST_F(Fetching, DestroyingAssetsEndsWhatWaitsAndDropsItsFetch) {
    slow->opens_slowly = true;
    const Future<> mounted = assets->mount(slow);
    const Load<Note> load = assets->load<Note>("note");
    order(0);
    assets.reset();
    EXPECT_TRUE(failed_with(load.result(), ErrorCode::cancelled));
    EXPECT_TRUE(failed_with(finish(mounted), ErrorCode::cancelled));
    tick_until([&] { return !slow->at(0)->reply.wanted(); });
}

TEST_F(Fetching, DestroyingTheRuntimeEndsALoadThatWaits) {
    std::optional<Runtime> brief(std::in_place, RuntimeOptions{.workers = 1});
    Assets orphan(*brief);
    const auto source = std::make_shared<SlowSource>(*brief);
    orphan.mount(source);
    const Load<Note> load = orphan.load<Note>("note");
    while (source->at(0) == nullptr) ASSERT_TRUE(brief->wait(brief->run([] {}, Priority::low)));
    ASSERT_TRUE(brief->wait(brief->run([] {}, Priority::low)));
    brief.reset();
    EXPECT_TRUE(failed_with(load.result(), ErrorCode::cancelled));
    EXPECT_FALSE(source->at(0)->reply.wanted());
}

}  // namespace
}  // namespace hitchless::test
