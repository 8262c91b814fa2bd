#include <limits>

#include <sqlite3.h>

#include <hitchless/net/embedded.hpp>

#include "net/conformance/conformance.hpp"

namespace hitchless::test {
namespace {

using Keep = BoardRules::Keep;
using Order = BoardRules::Order;

std::shared_ptr<Backend> embedded_in(Runtime& runtime, const TemporaryFolder& folder) {
    return embedded_backend(runtime, {.file = folder.path("new folder/server.sqlite"),
                                      .boards = {{"lowest", Order::lowest_first},
                                                 {"latest", Order::highest_first, Keep::latest},
                                                 {"sum", Order::highest_first, Keep::sum}}});
}

std::string board_of_kind(Runtime& /*runtime*/, std::string_view kind) {
    return std::string(kind);
}

INSTANTIATE_TEST_SUITE_P(Embedded, Conformance,
                         testing::Values(Subject{embedded_in, board_of_kind}));

class Embedded : public InTemporaryFolder, public BackendWorld {
public:
    Player join(const std::string& name) {
        return sign_in(embedded_in(runtime, folder),
                       {Credentials::Kind::custom, "id-" + name, name});
    }

    Result<Account> try_to_join() {
        return outcome_of(embedded_in(runtime, folder)->sign_in({{}, "id", {}}));
    }

    /// Runs `script` as a tool would, and gives the values of all its rows.
    std::vector<std::string> sql(const char* script) const {
        std::vector<std::string> values;
        const auto add_row = [](void* list, int count, char** row, char** /*names*/) {
            auto& all = *static_cast<std::vector<std::string>*>(list);
            all.insert(all.end(), row, row + count);
            return 0;
        };
        std::filesystem::create_directories(folder.path("new folder"));
        sqlite3* connection = nullptr;
        sqlite3_open(file.c_str(), &connection);
        EXPECT_EQ(sqlite3_exec(connection, script, add_row, &values, nullptr), SQLITE_OK);
        sqlite3_close(connection);
        return values;
    }

    const std::string file = folder.path("new folder/server.sqlite");
};

TEST_F(Embedded, AFileOfVersion1OpensWhole) {
    folder.write("new folder/server.sqlite", contents_of(HITCHLESS_GOLDEN_DATABASE));
    Player player = join("Ace");
    const ScoreEntry entry = top(player, "sum").entries.at(0);
    EXPECT_EQ(entry.player_id, player.account.id);
    EXPECT_EQ(entry.score, (Score{1200, 3}));
    EXPECT_EQ(entry.note, "a note");
    EXPECT_EQ(read(player, "quick"), "the save");
    EXPECT_THAT(sql("SELECT events.name, value FROM events, event_properties WHERE event = number"),
                ElementsAre("level_done", "3"));

    value_of(player.backend->submit_score({{"origin", 1}, "sum", {1200, 3}, {}, true}));
    EXPECT_EQ(top(player, "sum").entries.at(0).score, entry.score) << "it was counted already";
}

TEST_F(Embedded, WhoeverReachedAScoreFirstRanksHigher) {
    Player early = join("Zed");
    Player late = join("Ace");
    submit(late, "best", {1});
    submit(early, "best", {5});
    submit(late, "best", {5});
    submit(early, "best", {5});
    EXPECT_EQ(top(late, "best").entries.at(0).player_name, "Zed");
}

TEST_F(Embedded, TheBestScoreKeepsItsOwnSubscore) {
    Player player = join("Ace");
    submit(player, "best", {9, 1});
    submit(player, "best", {5, 8});
    EXPECT_EQ(top(player, "best").entries.at(0).score, (Score{9, 1}));
}

TEST_F(Embedded, ASumThatWouldOverflowIsRejected) {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    Player player = join("Ace");
    submit(player, "sum", {most});
    EXPECT_TRUE(failed_with(
        outcome_of(player.backend->submit_score({player.next_id(), "sum", {1}, {}, false})),
        ErrorCode::rejected, "\"sum\"", "64 bits"));
    EXPECT_EQ(top(player, "sum").entries.at(0).score.value, most);
}

TEST_F(Embedded, EachEventIsStoredOnceAndOnlyTheNewestStay) {
    Player player = join("Ace");
    const AnalyticsEvent first{player.next_id(), "first", {{"stars", "3"}}, {}};
    value_of(player.backend->send_events({first, first}));
    EXPECT_THAT(sql("SELECT name FROM events; SELECT name, value FROM event_properties"),
                ElementsAre("first", "stars", "3"));

    sql("INSERT INTO events VALUES (100000, 'other', 1, 'player', 'second', 0)");
    value_of(player.backend->send_events({{player.next_id(), "third", {}, {}}}));
    EXPECT_THAT(sql("SELECT name FROM events; SELECT name FROM event_properties"),
                ElementsAre("second", "third"));
}

TEST_F(Embedded, TheFileHoldsNoCredentials) {
    const Player player = join("Ace");
    sql("PRAGMA wal_checkpoint(TRUNCATE)");
    EXPECT_THAT(contents_of(file), HasSubstr("Ace"));
    EXPECT_THAT(contents_of(file), testing::Not(HasSubstr(player.credentials.id)));
}

TEST_F(Embedded, AFileThatIsNotItsOwnIsNamedAndLeftAlone) {
    const auto expect_refusal = [&](ErrorCode code, const char* cause) {
        const std::string before = contents_of(file);
        EXPECT_TRUE(failed_with(try_to_join(), code, file, cause));
        drain_worker();
        EXPECT_TRUE(contents_of(file) == before);
        std::filesystem::remove(file);
    };
    folder.write("new folder/server.sqlite", std::string(1000, 'x'));
    expect_refusal(ErrorCode::corrupt, "not a database");

    sql("CREATE TABLE recipes (name)");
    expect_refusal(ErrorCode::unsupported, "not the file of an embedded back end");

    folder.write("new folder/server.sqlite", contents_of(HITCHLESS_GOLDEN_DATABASE));
    sql("PRAGMA user_version = 2");
    expect_refusal(ErrorCode::unsupported, "newer release");
}

TEST_F(Embedded, AFileThatCouldNotBeMadeIsTriedAgain) {
    const std::shared_ptr<Backend> backend = embedded_in(runtime, folder);
    const std::string obstacle = folder.write("new folder", "a file");
    EXPECT_FALSE(outcome_of(backend->sign_in({{}, "id", {}})));
    std::filesystem::remove(obstacle);
    EXPECT_TRUE(succeeded(outcome_of(backend->sign_in({{}, "id", {}}))));
}

TEST_F(Embedded, AMissingFileNameIsNamed) {
    EXPECT_TRUE(failed_with(outcome_of(embedded_backend(runtime, {})->sign_in({{}, "id", {}})),
                            ErrorCode::invalid_argument, "EmbeddedOptions::file"));
}

}  // namespace
}  // namespace hitchless::test
