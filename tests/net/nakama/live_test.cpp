#include <cstdio>
#include <cstdlib>

#include "nakama/session.hpp"
#include "net/nakama/live_server.hpp"
#include "net/nakama/nakama_world.hpp"
#include "net/online/kill_workload.hpp"

namespace hitchless::test {
namespace {

std::shared_ptr<Backend> live_backend(Runtime& runtime) {
    return nakama_backend(runtime, {.url = live::url()});
}

INSTANTIATE_TEST_SUITE_P(Nakama, Conformance,
                         testing::Values(Subject{[](Runtime& runtime, const TemporaryFolder&) {
                                                     return live_backend(runtime);
                                                 },
                                                 [](Runtime& runtime, std::string_view kind) {
                                                     return live::create_board(runtime, kind,
                                                                               fresh_id());
                                                 },
                                                 live::unavailable()}));

INSTANTIATE_TEST_SUITE_P(Live, NakamaFaults,
                         testing::Values(FaultSubject{
                             [](std::shared_ptr<void>&) { return live::url(); },
                             [](Runtime& runtime) {
                                 return live::create_board(runtime, "sum", fresh_id());
                             },
                             300ms, live::unavailable_through_proxy()}));

class LiveNakama : public BackendWorld {
public:
    void SetUp() override {
        if (!live::unavailable().empty()) GTEST_SKIP() << live::unavailable();
        player = sign_in(live_backend(runtime), {Credentials::Kind::device, fresh_id(), name});
    }

    const std::string name = "Zo\xC3\xAB &+%41#?/" + fresh_id();
    Player player;
};

TEST_F(LiveNakama, NamesStayText) {
    EXPECT_EQ(player.account.name, name);
    for (const char* ending :
         {" a+b", "%41%", "%2F..", "?limit=0#", ":verb", ":", "\xC3\xA9\"\\"}) {
        const std::string board = live::create_board(runtime, "sum", fresh_id() + ending);
        submit(player, board, {1});
        EXPECT_EQ(top(player, board).entries.size(), 1U) << ending;
    }
}

TEST_F(LiveNakama, AnIdThatIsNobodysHasNoRow) {
    const std::string board = live::create_board(runtime, "best", fresh_id());
    submit(player, board, {1});
    const ScoreQuery query{
        board, ScoreQuery::Kind::players, 1, {}, {"&limit=0", player.account.id}};
    EXPECT_EQ(value_of(player.backend->read_scores(query)).entries.size(), 1U);
}

TEST_F(LiveNakama, ARepeatIsNotSubtractedTwice) {
    const std::string board = live::create_board(runtime, "countdown", fresh_id());
    detail::nakama::Session seeder(runtime, hasty_http(runtime), {.url = live::url()});
    value_of(seeder.sign_in(player.credentials));
    value_of(seeder.send(detail::nakama::Call<>{
        {"POST", "/v2/leaderboard/" + board, R"({"score":"100","operator":"SET"})"},
        [](const detail::nakama::JsonReader&) { return Result<>(); }}));

    submit(player, board, {10});
    value_of(player.backend->submit_score({player.last, board, {10}, {}, true}));
    EXPECT_EQ(top(player, board).entries.at(0).score.value, 90);
}

TEST_F(LiveNakama, AWrongKeyOrPathIsNoVerdict) {
    const auto signing_in = [&](NakamaOptions options) {
        return outcome_of(nakama_backend(runtime, std::move(options))->sign_in(player.credentials));
    };
    EXPECT_TRUE(failed_with(signing_in({.url = live::url(), .server_key = "wrong"}),
                            ErrorCode::status, "NakamaOptions::server_key"));
    EXPECT_TRUE(failed_with(signing_in({.url = live::url() + "/wrong"}), ErrorCode::status, "404"));
}

TEST(LiveNakamaOutbox, AThousandOperationsArriveDespiteKillsAndLoss) {
    if (!live::unavailable_through_proxy().empty()) {
        GTEST_SKIP() << live::unavailable_through_proxy();
    }
    // The proxy stays in this process, so that a request can outlive the client that sent it.
    constexpr const char* url_variable = "HITCHLESS_LOSSY_URL";
    constexpr const char* board_variable = "HITCHLESS_SUMMING_BOARD";
    std::optional<FaultProxy> proxy;
    if (!std::getenv(url_variable)) {
        proxy.emplace(*loopback_port(live::url())).lose_at_random(0.3, 1);
        Runtime runtime;
        setenv(url_variable, proxy->url().c_str(), 1);
        setenv(board_variable, live::create_board(runtime, "sum", fresh_id()).c_str(), 1);
    }
    const OnExit forget([&] { unsetenv(url_variable); });

    const NakamaOptions lossy{.url = std::getenv(url_variable), .settle_time = 250ms};
    expect_all_to_arrive_despite_kills({
        .client = [&](Runtime& runtime,
                      auto&) { return nakama_backend(runtime, lossy, hasty_http(runtime, 2)); },
        .checker = [](Runtime& runtime, auto&) { return live_backend(runtime); },
        .summing_board = std::getenv(board_variable),
        .loss = 0,
    });
    std::printf("The proxy lost %d of %d exchanges\n", proxy->fault_count(),
                proxy->request_count());
    EXPECT_GT(proxy->fault_count(), proxy->request_count() / 4);
}

}  // namespace
}  // namespace hitchless::test
