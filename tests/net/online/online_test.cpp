#include <cstdlib>
#include <set>

#include <hitchless/net/analytics_endpoint.hpp>

#include "net/online/online_world.hpp"
#include "net/support/scripted_server.hpp"

namespace hitchless::test {
namespace {

using OnlineCalls = OnlineWorld;

TEST_F(OnlineCalls, NeedsNoSetUpAndKeepsItsDeviceAccountInTheGamesFolder) {
    setenv("XDG_DATA_HOME", folder.path().c_str(), 1);
    std::set<std::string> accounts;
    for (const int score : {70, 30}) {
        const Online online(runtime, {.game = "Star: Miner"});
        ASSERT_TRUE(
            succeeded(runtime.wait(online.leaderboard("arcade").submit(score).delivered())));
        const Result<ScorePage> top = runtime.wait(online.leaderboard("arcade").top());
        ASSERT_EQ(top->entries.size(), 1U);
        EXPECT_EQ(top->entries[0].score.value, 70);
        accounts.insert(runtime.wait(online.account())->id);
        EXPECT_THAT(*online.folder(), testing::StartsWith(folder.path("Star%3a Miner/online/")));
        // Its spare copy keeps the account.
        std::filesystem::resize_file(*online.folder() + "/device/slot-id.save", 3);
    }
    EXPECT_EQ(accounts.size(), 1U);
    EXPECT_THAT(logged, IsEmpty());
}

TEST_F(OnlineCalls, WrongOptionsFailEachCall) {
    const Online online(runtime, {});
    const auto wrong = [&](auto future) {
        return failed_with(finish(future), ErrorCode::invalid_argument, "OnlineOptions::game");
    };
    EXPECT_TRUE(wrong(online.leaderboard("a").submit(1).delivered()));
    EXPECT_TRUE(wrong(online.leaderboard("a").top()));
    EXPECT_TRUE(wrong(online.saves().write("a", "text").delivered()));
    EXPECT_TRUE(wrong(online.saves().read("a")));
    EXPECT_TRUE(wrong(online.track("a").queued()));
    EXPECT_TRUE(wrong(online.pending()));
    EXPECT_TRUE(wrong(online.flush()));
}

TEST_F(OnlineCalls, RefusesWhatIsPastALimitAndNamesTheSetting) {
    desk.options.max_queued = 2;
    desk.go_offline();
    const Leaderboard board = desk->leaderboard("a");
    const std::string long_text(5000, 'x');
    const auto refused = [&](const Delivery& delivery, ErrorCode code, const char* words) {
        EXPECT_TRUE(failed_with(finish(delivery.queued()), code, words));
        EXPECT_TRUE(failed_with(finish(delivery.delivered()), code, words));
        EXPECT_THAT(logged.back(), HasSubstr(words));
    };
    refused(board.submit(-1), ErrorCode::invalid_argument, "negative");
    refused(board.submit(1, long_text), ErrorCode::too_large, "max_note_bytes");
    refused(desk->leaderboard("").submit(1), ErrorCode::invalid_argument, "max_name_bytes");
    refused(desk->track("a", {{"b", long_text}}), ErrorCode::too_large, "max_event_bytes");
    refused(desk->track("a", {{"b", 1}, {"b", 2}}), ErrorCode::invalid_argument, "of its own");
    EXPECT_TRUE(failed_with(finish(board.top(101)), ErrorCode::too_large, "max_rows"));
    EXPECT_TRUE(failed_with(finish(board.page("")), ErrorCode::invalid_argument, "cursor"));

    desk->track("first");
    desk->track("second");
    refused(desk->track("third"), ErrorCode::too_large, "max_queued");
    EXPECT_TRUE(succeeded(finish(board.submit(1).queued())));
}

TEST_F(OnlineCalls, ReadsPagesNeighboursAndChosenPlayers) {
    std::vector<std::string> ids;
    for (std::int64_t player = 1; player <= 5; ++player) {
        Device other(*this, "shared");
        other.options.credentials.id = "player " + std::to_string(player);
        get(other->leaderboard("a").submit({player * 10, 1}, "note").delivered());
        ids.push_back(get(other->account()).id);
    }
    const Leaderboard board = desk->leaderboard("a");
    get(board.submit(25).delivered());
    const auto values = [](const ScorePage& page) {
        std::vector<std::int64_t> found;
        found.reserve(page.entries.size());
        for (const ScoreEntry& entry : page.entries) found.push_back(entry.score.value);
        return found;
    };
    const ScorePage top = get(board.top(2));
    EXPECT_THAT(values(top), ElementsAre(50, 40));
    EXPECT_EQ(top.entries[0].note, "note");
    EXPECT_EQ(top.entries[0].score.subscore, 1);
    EXPECT_THAT(values(get(board.page(top.next, 2))), ElementsAre(30, 25));
    EXPECT_THAT(values(get(board.around_me(3))), ElementsAre(30, 25, 20));
    EXPECT_THAT(values(get(board.of_players({ids[0], ids[3]}))), ElementsAre(40, 10));
}

class Analytics : public OnlineWorld {
public:
    void send_to(const ScriptedServer& server) {
        EndpointOptions endpoint{.url = server.url("/events?key=secret"), .http = {.proxy = ""}};
        endpoint.headers.add("X-Key", "secret");
        desk.options.analytics = analytics_endpoint(runtime, std::move(endpoint));
    }
};

TEST_F(Analytics, SendsThousandsOfEventsInFewRequestsWithTheirProperties) {
    std::vector<AnalyticsEvent> events;
    desk.line->on_reply = [&](const Call& call) {
        if (!call.events.empty()) trace.emplace_back("batch");
        events.insert(events.end(), call.events.begin(), call.events.end());
        return Result<>();
    };
    occupy_worker();
    for (int index = 0; index < 3000; ++index) {
        desk->track("hit", {{"n", index},
                            {"x", 0.1F},
                            {"won", true},
                            {"by", std::string("axe")},
                            {"least", -2.2250738585072014e-308}});
    }
    gate.open();
    get(desk->flush());
    EXPECT_EQ(trace.size(), 6U);
    ASSERT_EQ(events.size(), 3000U);
    using testing::Pair;
    EXPECT_THAT(events.back().properties,
                ElementsAre(Pair("n", "2999"), Pair("x", "0.1"), Pair("won", "true"),
                            Pair("by", "axe"), Pair("least", "-2.2250738585072014e-308")));
}

TEST_F(Analytics, PostsBatchesOfJsonWithNoSignInAndRepeatsThemWithTheSameIds) {
    // Neither a lost reply, a wrong key nor a redirect costs an event.
    std::vector<ScriptedReply> replies{ScriptedReply::close(), ScriptedReply::of(403),
                                       ScriptedReply::of(302, "", {{"Location", "/elsewhere"}}),
                                       ScriptedReply::of(204), ScriptedReply::of(200)};
    std::size_t next = 0;
    const ScriptedServer server([&](const SeenRequest&) { return replies.at(next++); });
    send_to(server);
    desk.go_offline();
    get(desk->track("say \"é\"", {{"a", "{"}, {"b", "\n"}}).delivered());
    occupy_worker();
    desk->track("first");
    desk->track("second");
    gate.open();
    get(desk->flush());

    const std::vector<SeenRequest> requests = server.requests();
    ASSERT_EQ(requests.size(), 5U);
    EXPECT_EQ(requests[0].header("x-key"), "secret");
    EXPECT_EQ(requests[0].header("content-type"), "application/json");
    for (const SeenRequest& request : std::span(requests).first(4)) {
        EXPECT_EQ(request.method + ' ' + request.target, "POST /events?key=secret");
        EXPECT_EQ(request.body, requests[0].body);
    }
    const auto event = [](const std::string& name, const std::string& properties) {
        return R"(\{"id":"[0-9a-f]{32}-[0-9]+","name":")" + name +
               R"(","time":[0-9]{13},"properties":\{)" + properties + R"(\}\})";
    };
    const auto batch = [](const std::string& events) {
        return testing::MatchesRegex(R"(\{"version":1,"events":\[)" + events + R"(\]\})");
    };
    EXPECT_THAT(requests[0].body,
                batch(event(R"(say \\"é\\")", R"re("a":"\{","b":"\\(n|u000a)")re")));
    EXPECT_THAT(requests[4].body, batch(event("first", "") + ',' + event("second", "")));
}

TEST_F(Analytics, ReportsAnEventThatTheEndpointRefusesWithoutItsKey) {
    const ScriptedServer server([](const SeenRequest&) { return ScriptedReply::of(400); });
    send_to(server);
    EXPECT_TRUE(failed_with(finish(desk->track("bad").delivered()), ErrorCode::rejected, "400"));
    EXPECT_THAT(desk.rejections.at(0).error.message(), testing::Not(HasSubstr("secret")));
}

TEST_F(Analytics, EventsForOneEndpointWaitForItAndReachNoOther) {
    ScriptedServer first([](const SeenRequest&) { return ScriptedReply::of(503); });
    const ScriptedServer second([](const SeenRequest&) { return ScriptedReply::of(200); });
    send_to(first);
    desk->track("for the first");
    EXPECT_EQ(get(desk->pending()).events, 1U);
    desk.quit();
    send_to(second);
    get(desk->flush());
    desk.quit();
    EXPECT_EQ(second.request_count(), 0);
    send_to(first);
    EXPECT_EQ(get(desk->pending()).events, 1U);
    first.set_handler([](const SeenRequest&) { return ScriptedReply::of(200); });
    get(desk->flush());
}

}  // namespace
}  // namespace hitchless::test
