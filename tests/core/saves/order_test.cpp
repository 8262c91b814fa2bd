#include <atomic>
#include <map>
#include <thread>

#include "queue/dispatcher.hpp"
#include "saves_world.hpp"

namespace hitchless::test {
namespace {

/// Lends one byte to buffers, and counts where they are freed.
class Lender final : public Buffer::Owner {
public:
    Buffer lend() { return {byte_, std::shared_ptr<Owner>(std::shared_ptr<void>(), this)}; }

    void take_back(std::byte* /*memory*/, std::size_t /*size*/) noexcept override {
        ++(std::this_thread::get_id() == main_ ? freed_on_main : freed_on_workers);
    }

    std::atomic<int> freed_on_main = 0;
    std::atomic<int> freed_on_workers = 0;

private:
    std::byte byte_[1]{};
    std::thread::id main_ = std::this_thread::get_id();
};

class SaveOrder : public SavesWorld {
public:
    void hold_at(std::string name) {
        files.before = [this, name = std::move(name)](const Step& step) {
            if (step.name == name) gate.pass();
            return Result<>();
        };
    }
};

TEST_F(SaveOrder, RandomCallsThroughTwoObjectsTakeEffectInOrder) {
    Runtime busy({.workers = 3});
    const SaveSlots both[]{{busy, {.folder = folder.path()}},
                           {busy, {.folder = folder.path("./")}}};
    std::map<std::string, std::string> model{{"a", "not_found"}, {"b", "not_found"}};
    std::vector<std::pair<Future<Save>, std::string>> reads;
    std::minstd_rand random(3);
    for (int call = 0; call < 300; ++call) {
        const SaveSlots& slots = both[random() % 2];
        const std::string slot = random() % 2 == 0 ? "a" : "b";
        const auto choice = random() % 8;
        if (choice == 0) {
            slots.remove(slot);
            model[slot] = "not_found";
        } else if (choice < 4) {
            reads.emplace_back(slots.read(slot), model[slot]);
        } else {
            slots.write(slot, std::string(model[slot] = std::to_string(call)));
        }
    }
    for (auto& [read, expected] : reads) EXPECT_EQ(outcome_of(wait_for(busy, read)), expected);
}

TEST_F(SaveOrder, TwoRuntimesOnOneFolderNeverSeeHalfASave) {
    Runtime other({.workers = 1});
    const SaveSlots theirs(other, {.folder = folder.path()});
    std::vector<Future<Save>> reads;
    for (int round = 0; round < 20; ++round) {
        saves.write("a", "mine");
        theirs.write("a", "theirs");
        reads.push_back(saves.read("a"));
        EXPECT_THAT(outcome_of(wait_for(other, theirs.read("a"))),
                    testing::AnyOf("mine", "theirs"));
    }
    for (const Future<Save>& read : reads) {
        EXPECT_THAT(outcome_of(finish(read)), testing::AnyOf("mine", "theirs"));
    }
    EXPECT_THAT(logged, IsEmpty());
}

TEST_F(SaveOrder, WaitingForAnotherProcessHoldsNoWorker) {
    auto lock = files.try_lock(folder.path()).value();
    const Future<> written = saves.write("a", "one");
    for (int round = 0; round < 3; ++round) drain_worker();
    EXPECT_FALSE(written.done());
    lock.reset();
    EXPECT_TRUE(succeeded(finish(written)));
}

TEST_F(SaveOrder, WritesThatOutrunTheDiskGiveWayAndAreFreedOnWorkers) {
    Lender lender;
    Runtime two({.workers = 2});
    const SaveSlots slots(two, {.folder = folder.path()}, files);
    hold_at("sync");
    std::vector<Future<>> writes{slots.write("a", "first")};
    gate.wait_for_arrivals();
    for (int count = 0; count < 100; ++count) writes.push_back(slots.write("a", lender.lend()));
    writes.push_back(slots.write("a", "last"));
    writes.push_back(slots.write("b", lender.lend()));
    slots.write("", lender.lend());

    // The second worker is free, and has dropped all but the newest while the disk stands still.
    EXPECT_TRUE(succeeded(wait_for(two, two.run([] {}, Priority::high))));
    EXPECT_EQ(lender.freed_on_workers, 101);
    EXPECT_FALSE(writes[1].done());

    gate.open();
    for (const Future<>& write : writes) EXPECT_TRUE(succeeded(wait_for(two, write)));
    EXPECT_EQ(lender.freed_on_workers, 102);
    EXPECT_EQ(lender.freed_on_main, 0);
    EXPECT_EQ(load("a"), "last");
    folder.write(newest, "");
    EXPECT_EQ(load("a"), "older: first");
}

TEST_F(SaveOrder, ASaveOutlivesItsTaskItsFutureAndItsSlots) {
    occupy_worker();
    const TaskHandle task = scope.spawn([&]() -> Task<> { co_await saves.write("task", "1"); });
    tick();
    scope.cancel_all();
    saves.write("dropped", "2");
    saves.write("cancelled", "3").cancel();
    SaveSlots(runtime, {.folder = folder.path()}).write("slots", "4");
    gate.open();
    EXPECT_THAT(listed(), ElementsAre("cancelled", "dropped", "slots", "task"));
}

TEST_F(SaveOrder, ShutdownFinishesWritesAndRemovalsAndCancelsReads) {
    save("gone", "x");
    auto lock = files.try_lock(folder.path()).value();
    std::optional<Runtime> ending(std::in_place);
    const SaveSlots slots(*ending, {.folder = folder.path()}, files);
    // The lock is held until shutdown has begun, so all of this is still queued then.
    files.before = [&, dispatcher = ending->dispatcher()](const Step&) {
        gate.open();
        if (dispatcher->stopped) lock.reset();
        return Result<>();
    };
    const Future<> written = slots.write("a", "one");
    const Future<Save> read = slots.read("a");
    slots.remove("gone");
    gate.pass();
    ending.reset();
    EXPECT_TRUE(succeeded(written.result()));
    EXPECT_TRUE(failed_with(read.result(), ErrorCode::cancelled));
    EXPECT_TRUE(succeeded(slots.write("late", "two").result()));
    EXPECT_THAT(listed(), ElementsAre("a", "late"));
}

TEST_F(SaveOrder, AFailureThatNobodyAwaitsIsLogged) {
    files.before = [](const Step& step) {
        return step.name == "sync" ? fail(ErrorCode::io, "disk full") : Result<>();
    };
    saves.write("a", "one");
    tick_until([&] { return !logged.empty(); });
    EXPECT_THAT(logged, ElementsAre(testing::AllOf(HasSubstr(newest), HasSubstr("disk full"))));

    testing::internal::CaptureStderr();
    {
        Runtime ending;
        SaveSlots(ending, {.folder = folder.path()}, files).write("a", "one");
    }
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("disk full"));
}

}  // namespace
}  // namespace hitchless::test
