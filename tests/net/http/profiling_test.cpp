#include "net/http/http_world.hpp"
#include "support/profile_log.hpp"

namespace hitchless::test {
namespace {

class HttpProfiling : public testing::Test {
public:
    std::shared_ptr<ProfileLog> log = std::make_shared<ProfileLog>();
    Runtime runtime{{.workers = 1, .profiler = log}};
    Http http{runtime, test_options()};
};

TEST_F(HttpProfiling, ARequestIsOneSpanThroughItsRetriesAndShowsNoSecret) {
    const ScriptedServer server(in_turn({ScriptedReply::of(503), ScriptedReply::of(200, "done")}));
    const std::string url = "http://me:word@" + server.url("/a?key=secret").substr(7);
    ASSERT_TRUE(succeeded(runtime.wait(http.get(url))));
    EXPECT_THAT(log->story_of("request GET " + server.url("/a")),
                ElementsAre("queued", "waiting its turn", "waiting for the server", "receiving",
                            "waiting to retry", "waiting its turn", "waiting for the server",
                            "receiving", "ok"));
}

TEST_F(HttpProfiling, AFailureEndsWithItsCode) {
    EXPECT_FALSE(runtime.wait(http.get("nonsense://")));
    EXPECT_THAT(log->story_of("request GET nonsense://"),
                ElementsAre("queued", "invalid_argument"));
}

}  // namespace
}  // namespace hitchless::test
