#include <hitchless/net/analytics_endpoint.hpp>

#include "net/online/online_world.hpp"
#include "net/support/scripted_server.hpp"

namespace hitchless::test {
namespace {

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
