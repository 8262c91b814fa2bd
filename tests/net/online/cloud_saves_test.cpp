#include <map>

#include "net/online/online_world.hpp"

namespace hitchless::test {
namespace {

namespace fs = std::filesystem;

class CloudSaving : public OnlineWorld {
public:
    void upload(Device& device, const char* text) {
        get(device->saves().write("a", text).delivered());
    }
    void queue(Device& device, const char* text) { get(device->saves().write("a", text).queued()); }

    /// Leaves "theirs" on the server and "mine" on the laptop, both made from "base".
    SaveConflict diverge() {
        upload(desk, "base");
        EXPECT_EQ(read(laptop), "base");
        upload(desk, "theirs");
        EXPECT_TRUE(failed_with(finish(laptop->saves().write("a", "mine").delivered()),
                                ErrorCode::conflict, "save \"a\""));
        return get(laptop->saves().conflict("a"));
    }

    static void flip_last_byte(const std::string& file) {
        std::string bytes = contents_of(file);
        bytes.back() ^= 1;
        std::ofstream(file, std::ios::binary) << bytes;
    }

    std::map<std::string, SaveState> states(Device& device) {
        std::map<std::string, SaveState> found;
        for (const CloudSlot& slot : get(device->saves().list()).slots)
            found[slot.name] = slot.state;
        return found;
    }
};

TEST_F(CloudSaving, FollowsThePlayerAndDownloadsOnlyWhatIsNew) {
    upload(desk, "village");
    EXPECT_EQ(read(laptop), "village");
    upload(laptop, "forest");
    upload(laptop, "castle");
    EXPECT_EQ(read(desk), "castle");
    desk.line->on_request = [this](const Call& call) {
        trace.emplace_back(call.method);
        return Result<>();
    };
    const CloudSave save = get(desk->saves().read("a"));
    EXPECT_THAT(trace, ElementsAre("list_saves"));
    EXPECT_EQ(save.state, SaveState::synced);
    EXPECT_EQ(save.info.time, get(laptop->saves().read("a")).info.time);
    EXPECT_THAT(losers(desk), IsEmpty());
}

TEST_F(CloudSaving, CarriesSixteenMebibytesAndKeepsALargerSaveLocally) {
    std::string big(CloudSaves::max_bytes, 'x');
    big.back() = 'y';
    get(desk->saves().write("a", std::string(big)).delivered());
    EXPECT_TRUE(read(laptop) == big);
    EXPECT_TRUE(failed_with(finish(desk->saves().write("a", big + 'z').delivered()),
                            ErrorCode::rejected, "max_bytes"));
    EXPECT_EQ(desk.rejections.size(), 1U);
    EXPECT_EQ(get(desk->saves().read("a")).info.size, big.size() + 1);
    upload(desk, "");
    EXPECT_EQ(read(laptop), "");
}

TEST_F(CloudSaving, GivesTheLocalCopyWhenTheServerIsSilent) {
    upload(desk, "text");
    desk.line->holds_request = [](const Call&) { return true; };
    const Future<CloudSave> save = desk->saves().read("a");
    tick_until([&] { return desk.line->under_way == 1; });
    real_time += desk.options.patience;
    EXPECT_EQ(get(save).state, SaveState::unchecked);
}

TEST_F(CloudSaving, AReadThatGivesUpGivesNothingOlderThanAnotherHasGivenMeanwhile) {
    upload(desk, "old");
    EXPECT_EQ(read(laptop), "old");
    upload(desk, "new");
    const Call* first = nullptr;
    laptop.line->holds_request = [&](const Call& call) {
        if (first == nullptr) first = &call;
        return first == &call;
    };
    const Future<CloudSave> slow = laptop->saves().read("a");
    tick_until([&] { return first != nullptr; });
    EXPECT_EQ(read(laptop), "new");
    real_time += laptop.options.patience;
    EXPECT_EQ(get(slow).data.text(), "new");
}

TEST_F(CloudSaving, ReadsThatEndTogetherNeverGiveANewerSaveAndThenAnOlder) {
    std::vector<const Call*> held;
    std::vector<std::string> given;
    laptop.line->holds_reply = [&](const Call& call) {
        if (call.method != "read_save" || !given.empty()) return false;
        if (held.empty() || (held.size() == 1 && held[0] != &call)) held.push_back(&call);
        return held.size() == 1;
    };
    const auto start_reading = [&] {
        laptop->saves().read("a").then(
            [&](const Result<CloudSave>& save) { given.emplace_back(save.value().data.text()); });
    };
    upload(desk, "older");
    start_reading();
    tick_until([&] { return held.size() == 1; });
    upload(desk, "newer");
    start_reading();
    tick_until([&] { return given.size() == 2; });
    EXPECT_EQ(given.back(), "newer");
}

TEST_F(CloudSaving, AFreshInstallWhoseReadFailsSeesAnErrorAndOverwritesNothing) {
    upload(desk, "100 hours");
    for (const ErrorCode code : {ErrorCode::offline, ErrorCode::not_found}) {
        laptop.line->on_request = [code](const Call& call) {
            return call.method == "sign_in" ? Result<>() : fail(code);
        };
        EXPECT_EQ(read(laptop), code == ErrorCode::offline ? "(offline)" : "(io)");
        EXPECT_FALSE(finish(laptop->saves().list()));
    }
    queue(laptop, "new game");
    laptop.go_online();
    EXPECT_TRUE(failed_with(finish(laptop->flush()), ErrorCode::conflict));
    EXPECT_EQ(in_cloud(), "100 hours");
}

TEST_F(CloudSaving, AConflictHasBothCopiesAndLastsUntilItIsResolvedEvenOffline) {
    diverge();
    laptop.quit();
    laptop.go_offline();
    EXPECT_EQ(read(laptop), "(conflict)");
    EXPECT_EQ(get(laptop->pending()), (PendingCounts{0, 0, 0, 1}));
    EXPECT_THAT(laptop.conflicts, ElementsAre("a", "a"));  // Once in each run.
    const SaveConflict conflict = get(laptop->saves().conflict("a"));
    EXPECT_EQ(conflict.mine->data.text(), "mine");
    EXPECT_EQ(conflict.theirs.data.text(), "theirs");

    const Delivery resolved = laptop->saves().resolve(conflict, Keep::mine);
    get(resolved.queued());
    laptop.go_online();
    get(resolved.delivered());
    EXPECT_EQ(read(desk), "mine");
    EXPECT_THAT(losers(laptop), ElementsAre("theirs"));
    EXPECT_TRUE(failed_with(finish(laptop->saves().conflict("a")), ErrorCode::not_found));
}

TEST_F(CloudSaving, KeepingTheirsKeepsMineUntilItIsDiscarded) {
    get(laptop->saves().resolve(diverge(), Keep::theirs).delivered());
    EXPECT_EQ(read(laptop), "theirs");
    EXPECT_THAT(losers(laptop), ElementsAre("mine"));
    EXPECT_THAT(losers(laptop, "b"), IsEmpty());
    upload(laptop, "next");
    get(laptop->saves().discard_loser(get(laptop->saves().losers("a")).at(0).id));
    EXPECT_THAT(losers(laptop), IsEmpty());
}

TEST_F(CloudSaving, MergingKeepsBoth) {
    get(laptop->saves().resolve(diverge(), std::string("merged")).delivered());
    EXPECT_EQ(read(desk), "merged");
    EXPECT_THAT(losers(laptop), ElementsAre("theirs", "mine"));
}

TEST_F(CloudSaving, AResolutionNeverReplacesASaveThatItDidNotShow) {
    const SaveConflict shown = diverge();
    upload(desk, "later");
    EXPECT_TRUE(failed_with(finish(laptop->saves().resolve(shown, Keep::mine).delivered()),
                            ErrorCode::conflict));
    EXPECT_TRUE(failed_with(finish(laptop->saves().resolve(shown, Keep::mine).queued()),
                            ErrorCode::conflict, "out of date"));
    EXPECT_EQ(in_cloud(), "later");
}

TEST_F(CloudSaving, AWriteConflictsWithASaveThatWasFetchedButNeverGivenToTheGame) {
    // The read is dropped, or overtaken by the write, one tick later each time until it ends first.
    for (int round = 0;; ++round) {
        const std::string slot = std::to_string(round);
        get(desk->saves().write(slot, "theirs").delivered());
        Future<CloudSave> save = laptop->saves().read(slot);
        for (int step = 0; step < round / 2 && !save.done(); ++step) {
            runtime.wait_for_work(20ms);
            tick();
        }
        if (save.done()) break;
        if (round % 2 == 0) {
            save = {};
            tick(2);
        }
        const Delivery written = laptop->saves().write(slot, "mine");
        EXPECT_TRUE(failed_with(finish(written.delivered()), ErrorCode::conflict)) << round;
    }
}

TEST_F(CloudSaving, ALostReplyIsNoConflictWithOneselfWhateverFollows) {
    for (const std::string next : {"nothing", "write", "remove"}) {
        desk.lose_reply_to("write_save");
        queue(desk, next.c_str());
        desk.wait_until_offline();
        if (next == "write") queue(desk, "newer");
        if (next == "remove") desk->saves().remove("a");
        desk.quit();
        desk.go_online();
        get(desk->flush());
        EXPECT_EQ(in_cloud(), next == "write" ? "newer" : next == "remove" ? "(not_found)" : next);
    }
    upload(desk, "again");
    desk.lose_reply_to("remove_save");
    desk->saves().remove("a");
    desk.wait_until_offline();
    queue(desk, "after the removal");
    desk.go_online();
    get(desk->flush());
    EXPECT_EQ(in_cloud(), "after the removal");
    EXPECT_THAT(desk.conflicts, IsEmpty());
}

TEST_F(CloudSaving, ALostReplyIsNoConflictOnceAnotherDeviceHasBuiltOnIt) {
    desk.lose_reply_to("write_save");
    queue(desk, "first");
    desk.wait_until_offline();
    EXPECT_EQ(read(laptop), "first");
    upload(laptop, "second");
    upload(laptop, "third");
    desk.go_online();
    get(desk->flush());
    EXPECT_EQ(read(desk), "third");
    EXPECT_THAT(losers(desk), IsEmpty());
}

TEST_F(CloudSaving, ASaveWhoseWriteWasTheLastThingBeforeACrashIsUploaded) {
    upload(desk, "first");
    const std::string saves = desk.path("saves");
    desk.quit();
    get(SaveSlots(runtime, {.folder = saves}).write("a", "second"));
    // A third write dies between its two renames.
    fs::rename(saves + "/slot-a.save", saves + "/slot-a.previous");
    get(desk->flush());
    EXPECT_EQ(in_cloud(), "second");
}

TEST_F(CloudSaving, ADamagedOrOlderCopyNeverReplacesTheServers) {
    upload(desk, "old");
    upload(desk, "new");
    const std::vector<std::function<void(const std::string&)>> damages{
        [](const std::string& file) { flip_last_byte(file + ".save"); },
        [](const std::string& file) { fs::remove(file + ".save"); },
        [](const std::string& file) {
            fs::resize_file(file + ".save", 0);
            fs::resize_file(file + ".previous", 0);
        },
    };
    for (const auto& damage : damages) {
        const std::string file = desk.path("saves/slot-a");
        desk.quit();
        damage(file);
        get(desk->flush());
        EXPECT_EQ(in_cloud(), "new");
        EXPECT_EQ(read(desk), "new");
    }
}

TEST_F(CloudSaving, ASaveMadeFromAnOlderCopyConflictsWithTheServers) {
    upload(desk, "old");
    desk.lose_reply_to("write_save");
    queue(desk, "new");
    desk.wait_until_offline();
    flip_last_byte(desk.path("saves/slot-a.save"));
    EXPECT_TRUE(get(desk->saves().read("a")).info.older);
    EXPECT_EQ(get(desk->pending()), PendingCounts());
    queue(desk, "from old");
    desk.go_online();
    EXPECT_TRUE(failed_with(finish(desk->flush()), ErrorCode::conflict));
    EXPECT_EQ(in_cloud(), "new");
}

TEST_F(CloudSaving, ADamagedCopyOnTheServerReplacesNothingAndCanBeReplaced) {
    upload(desk, "first");
    EXPECT_EQ(read(laptop), "first");
    upload(desk, "second");
    run_task([this]() -> Task<> {
        Result<std::optional<RemoteSave>> save = co_await desk.line->read_save("a");
        (*save)->data.truncate(3);
        auto spoiling =
            desk.line->write_save({"a", std::make_shared<Buffer>(std::move((*save)->data)),
                                   (*save)->info.label, (*save)->info.version});
        co_await std::move(spoiling);
    });
    EXPECT_EQ(in_cloud(), "(corrupt)");
    EXPECT_EQ(read(laptop), "first");
    EXPECT_FALSE(finish(laptop->saves().write("a", "sound").delivered()));
    const SaveConflict conflict = get(laptop->saves().conflict("a"));
    EXPECT_TRUE(conflict.theirs_damaged);
    EXPECT_TRUE(failed_with(finish(laptop->saves().resolve(conflict, Keep::theirs).queued()),
                            ErrorCode::corrupt));
    get(laptop->saves().resolve(conflict, Keep::mine).delivered());
    EXPECT_EQ(in_cloud(), "sound");
}

TEST_F(CloudSaving, ARemovalConflictsWithANewerSaveAndReachesOtherDevices) {
    upload(desk, "base");
    EXPECT_EQ(read(laptop), "base");
    upload(desk, "newer");
    EXPECT_TRUE(failed_with(finish(laptop->saves().remove("a").delivered()), ErrorCode::conflict));
    const SaveConflict conflict = get(laptop->saves().conflict("a"));
    EXPECT_FALSE(conflict.mine);
    get(laptop->saves().resolve(conflict, Keep::mine).delivered());
    EXPECT_THAT(losers(laptop), ElementsAre("newer"));
    EXPECT_THAT(states(desk), IsEmpty());
    EXPECT_EQ(read(desk), "(not_found)");
    EXPECT_THAT(losers(desk), ElementsAre("newer"));
}

TEST_F(CloudSaving, ListsBothSidesAndSaysWhenItCouldNot) {
    for (const char* slot : {"both", "moved on"}) get(laptop->saves().write(slot, "1").delivered());
    read(desk, "moved on");
    for (const char* slot : {"moved on", "there"}) get(desk->saves().write(slot, "22").delivered());
    diverge();
    laptop.line->holds_request = [](const Call& call) { return call.subject == "unsent"; };
    laptop->saves().write("unsent", "1");
    using enum SaveState;
    using testing::Pair;
    EXPECT_THAT(states(laptop),
                ElementsAre(Pair("a", conflict), Pair("both", synced), Pair("moved on", remote),
                            Pair("there", remote), Pair("unsent", queued)));
    EXPECT_EQ(get(laptop->saves().list()).slots[3].info->size, 2U);
    laptop.go_offline();
    EXPECT_FALSE(get(laptop->saves().list()).complete);
    EXPECT_THAT(states(laptop), ElementsAre(Pair("a", conflict), Pair("both", unchecked),
                                            Pair("moved on", unchecked), Pair("unsent", queued)));
}

TEST_F(CloudSaving, UploadsAgainToAServerThatHasLostTheAccount) {
    upload(desk, "text");
    desk.quit();
    desk.line = std::make_shared<FaultyBackend>(server_in(runtime, folder.path("new server")));
    EXPECT_EQ(read(desk), "text");
    get(desk->flush());
    laptop.line = std::make_shared<FaultyBackend>(server_in(runtime, folder.path("new server")));
    EXPECT_EQ(read(laptop), "text");
}

TEST_F(CloudSaving, AdoptsTheSlotsOfAnEarlierReleaseOnceAndOverwritesNothing) {
    const SaveSlots old(runtime, {.folder = folder.path("old")});
    for (const char* slot : {"a", "b", "c"}) get(old.write(slot, std::string("old ") + slot));
    upload(laptop, "the laptop's");
    get(desk->saves().write("c", "newer c").delivered());
    for (int start = 0; start < 2; ++start) get(desk->saves().adopt(old));
    EXPECT_THAT(get(old.list()), IsEmpty());
    EXPECT_TRUE(failed_with(finish(desk->flush()), ErrorCode::conflict));
    EXPECT_EQ(get(desk->saves().conflict("a")).mine->data.text(), "old a");
    EXPECT_EQ(in_cloud("b"), "old b");
    EXPECT_EQ(in_cloud("c"), "newer c");
    EXPECT_THAT(losers(desk, "c"), ElementsAre("old c"));

    const SaveSlots own(runtime, {.folder = desk.path("saves")});
    EXPECT_TRUE(failed_with(finish(desk->saves().adopt(own)), ErrorCode::invalid_argument));
}

}  // namespace
}  // namespace hitchless::test
