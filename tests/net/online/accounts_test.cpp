#include "net/online/online_world.hpp"

namespace hitchless::test {
namespace {

class Accounts : public OnlineWorld {
public:
    /// The desk has uploaded "text", and its next run meets a server that knows nothing of it.
    void lose_account() {
        get(desk->saves().write("a", "text").delivered());
        desk.quit();
        const std::string server = folder.path("server " + std::to_string(++servers_));
        desk.line = std::make_shared<FaultyBackend>(server_in(runtime, server));
    }

    /// Starts what `ask` starts, and holds back the server's empty listing until the save is there.
    template <class Ask>
    auto overtaken_by_upload(Ask ask) {
        bool listed = false;
        bool uploaded = false;
        desk.line->holds_request = [&](const Call& call) {
            return call.method == "write_save" && !listed;
        };
        desk.line->holds_reply = [&](const Call& call) {
            listed = listed || call.method == "list_saves";
            uploaded = uploaded || call.method == "write_save";
            return call.method == "list_saves";
        };
        auto asked = ask();
        tick_until([&] { return uploaded && get(desk->pending()) == PendingCounts(); });
        desk.line->holds_request = desk.line->holds_reply = nullptr;
        return get(std::move(asked));
    }

    /// Keeps the desk's next run from opening its outbox, until the function given is called.
    std::function<void()> block_outbox() {
        const std::string file = desk.path("outbox.sqlite");
        desk.quit();
        std::filesystem::rename(file, file + ".away");
        std::filesystem::create_directory(file);
        return [file] {
            std::filesystem::remove(file);
            std::filesystem::rename(file + ".away", file);
        };
    }

private:
    int servers_ = 0;
};

TEST_F(Accounts, TheFirstListingAfterTheServerHasLostTheAccountShowsTheLocalSaves) {
    lose_account();
    EXPECT_EQ(get(desk->saves().list()).slots.size(), 1U);
}

TEST_F(Accounts, TheSavesOfALostAccountGoUpUnaskedAndAreNeverTakenForRemoved) {
    lose_account();
    EXPECT_EQ(overtaken_by_upload([&] { return desk->saves().read("a"); }).data.text(), "text");
    lose_account();
    const CloudListing listing = overtaken_by_upload([&] { return desk->saves().list(); });
    ASSERT_EQ(listing.slots.size(), 1U);
    EXPECT_EQ(listing.slots[0].state, SaveState::synced);
}

TEST_F(Accounts, ALostAccountIsNoticedThoughTheDiskFailedAtTheSignIn) {
    lose_account();
    const std::function<void()> mend = block_outbox();
    get(desk->account());
    mend();
    EXPECT_EQ(read(desk), "text");
}

TEST_F(Accounts, LocalSavesAreListedWithoutTheOutbox) {
    get(desk->saves().write("a", "text").delivered());
    block_outbox();
    const CloudListing listing = get(desk->saves().list());
    EXPECT_FALSE(listing.complete);
    ASSERT_EQ(listing.slots.size(), 1U);
    EXPECT_EQ(listing.slots[0].state, SaveState::unchecked);

    get(SaveSlots(runtime, {.folder = desk.path("saves")}).remove("a"));
    EXPECT_TRUE(failed_with(finish(desk->saves().list()), ErrorCode::io, "outbox.sqlite"));
}

TEST_F(Accounts, TwoPlayersWhoAreGivenOneBackendTakeTurnsAndKeepTheirOwnData) {
    laptop.line = desk.line;
    laptop.options.credentials = {Credentials::Kind::custom, "grace's secret", "Grace"};
    get(desk->account());
    EXPECT_TRUE(failed_with(finish(laptop->account()), ErrorCode::invalid_argument, "its own"));
    const Delivery graces = laptop->leaderboard("sum").submit(20);
    get(desk->leaderboard("sum").submit(1).delivered());
    desk.quit();
    get(graces.delivered());
    using testing::Field;
    EXPECT_THAT(get(laptop->leaderboard("sum").top()).entries,
                ElementsAre(Field(&ScoreEntry::player_name, "Grace"),
                            Field(&ScoreEntry::player_name, "Ada")));
}

TEST_F(Accounts, SavesMoveFromTheEmbeddedBackEndToAServer) {
    const std::string home = folder.path("desk");
    get(Online(runtime, {.folder = home}).saves().write("a", "100 hours").queued());
    EXPECT_EQ(read(desk), "(not_found)");
    for (int start = 0; start < 2; ++start) {
        get(desk->saves().adopt(Online(runtime, {.folder = home}).saves()));
    }
    get(desk->flush());
    EXPECT_EQ(in_cloud(), "100 hours");
    EXPECT_THAT(losers(desk), IsEmpty());
}

TEST_F(Accounts, AFailureThatIsNotTheNetworksIsLoggedOnce) {
    int attempts = 0;
    desk.line->on_request = [&](const Call&) -> Result<> {
        ++attempts;
        if (attempts <= 10) return FaultyBackend::lost();
        if (attempts <= 20) return fail(Error::from_status(401, "wrong key"));
        if (attempts > 21 && attempts <= 30) return fail(ErrorCode::unsupported, "newer journal");
        return {};
    };
    get(desk->leaderboard("sum").submit(5).delivered());
    EXPECT_THAT(logged, ElementsAre("could not sign in: wrong key",
                                    "a delivery keeps failing: newer journal"));
}

}  // namespace
}  // namespace hitchless::test
