#include "http/retry.hpp"
#include "net/http/http_world.hpp"

namespace hitchless::test {
namespace {

using HttpRedirects = HttpWorld;
using HttpRetries = HttpWorld;
using HttpTimeouts = HttpWorld;

ScriptedReply redirect(int status, const std::string& location) {
    return ScriptedReply::of(status, "moved", {{"Location", location}});
}

TEST_F(HttpRedirects, KeepCredentialsOnlyWithinTheOrigin) {
    ScriptedServer home;
    ScriptedServer other(always(redirect(302, home.url("/back"))));
    home.set_handler(
        in_turn({redirect(301, "next one?a=%20b"), redirect(307, other.url().substr(5)),
                 ScriptedReply::of(200, "done")}));
    HttpRequest request("http://me:word@" + home.url("/a/first").substr(7));
    for (const char* name : {"X-Api-Key", "Cookie", "Accept"}) request.headers.add(name, "kept");
    const Result<HttpResponse> response = send(request);
    ASSERT_EQ(text_of(response), "done");
    EXPECT_EQ(response->url, home.url("/back"));

    const auto sent = [](const SeenRequest& seen) {
        return seen.header("x-api-key") + ',' + seen.header("cookie") + ',' +
               seen.header("authorization") + ',' + seen.header("accept");
    };
    EXPECT_EQ(home.requests().at(1).target, "/a/next%20one?a=%20b");
    EXPECT_EQ(sent(home.requests().at(1)), "kept,kept,Basic bWU6d29yZA==,kept");
    EXPECT_EQ(sent(other.requests().at(0)), ",,,kept");
    EXPECT_EQ(sent(home.requests().at(2)), ",,,kept");
    EXPECT_EQ(home.connection_count(), 1);
}

TEST_F(HttpRedirects, NeverTakeABodyElsewhereOrDropItUnasked) {
    ScriptedServer other(always(ScriptedReply::of(200)));
    ScriptedServer home;
    const auto post = [&](int status, const std::string& location) {
        home.set_handler(in_turn({redirect(status, location), ScriptedReply::of(200)}));
        return send(HttpRequest("POST", home.url(), "text/plain", "password"));
    };
    EXPECT_TRUE(failed_with(post(307, other.url()), ErrorCode::status, "307", "another origin"));
    EXPECT_TRUE(failed_with(post(302, "/b"), ErrorCode::status, "302"));
    EXPECT_EQ(other.request_count(), 0);

    EXPECT_TRUE(succeeded(post(308, "/b")));
    EXPECT_EQ(home.requests().back().method + home.requests().back().body, "POSTpassword");
    EXPECT_TRUE(succeeded(post(303, other.url())));
    const SeenRequest seen = other.requests().at(0);
    EXPECT_EQ(seen.method + seen.body + seen.header("content-type"), "GET");
}

TEST_F(HttpRedirects, GoUpToHttpsButNeverDownOrToAnotherScheme) {
    Nginx nginx("location = /go { return 302 $args; }");
    nginx.write("a", "here");
    const auto go = [&](Protocol from, const std::string& to) {
        return get(nginx.url("/go?" + to, from));
    };
    EXPECT_TRUE(failed_with(go(Protocol::http2, nginx.url("/a")), ErrorCode::tls, "from https"));
    EXPECT_TRUE(
        failed_with(go(Protocol::plain, "file://" + nginx.root() + "/a"), ErrorCode::status));
    EXPECT_EQ(nginx.requests().size(), 2U);
    EXPECT_EQ(text_of(go(Protocol::plain, nginx.url("/a", Protocol::http2))), "here");
}

TEST_F(HttpRedirects, StopAtTheLimit) {
    ScriptedServer server(always(redirect(302, "/again")));
    EXPECT_TRUE(failed_with(get(server.url()), ErrorCode::status, "max_redirects"));
    EXPECT_EQ(server.request_count(), 11);
    options.max_redirects = 0;
    reconfigure();
    HttpRequest request(server.url());
    request.accept_any_status = true;
    EXPECT_EQ(text_of(send(request)), "moved");
}

TEST_F(HttpRetries, APostWhoseReplyIsLostArrivesOnce) {
    for (const char* body : {"score", ""}) {
        ScriptedServer server(in_turn({ScriptedReply::of(200), ScriptedReply::close()}));
        // libcurl resends only on a connection that it has used before.
        ASSERT_TRUE(succeeded(get(server.url())));
        EXPECT_TRUE(failed_with(send(HttpRequest("POST", server.url(), "text/plain", body)),
                                ErrorCode::offline));
        EXPECT_EQ(server.request_count(), 2);
    }
}

TEST_F(HttpRetries, RepeatOnlyWhatIsSafeToRepeat) {
    const auto attempts = [&](const char* method, HttpRetry retry, const ScriptedReply& reply) {
        ScriptedServer server(always(reply));
        HttpRequest request(method, server.url());
        request.retry = retry;
        EXPECT_FALSE(send(request));
        return server.request_count();
    };
    for (const ScriptedReply& reply : {ScriptedReply::of(503), ScriptedReply::close()}) {
        EXPECT_EQ(attempts("GET", HttpRetry::if_idempotent, reply), 3);
        EXPECT_EQ(attempts("PUT", HttpRetry::if_idempotent, reply), 3);
        EXPECT_EQ(attempts("POST", HttpRetry::if_idempotent, reply), 1);
        EXPECT_EQ(attempts("PATCH", HttpRetry::if_idempotent, reply), 1);
        EXPECT_EQ(attempts("POST", HttpRetry::safe, reply), 3);
        EXPECT_EQ(attempts("GET", HttpRetry::never, reply), 1);
    }
    EXPECT_EQ(attempts("GET", HttpRetry::safe, ScriptedReply::of(400)), 1);
    EXPECT_EQ(attempts("GET", HttpRetry::safe, ScriptedReply::of(429, "", {{"Retry-After", "31"}})),
              1);
}

TEST_F(HttpRetries, KeepNothingOfABrokenBody) {
    ScriptedServer server(
        in_turn({ScriptedReply::raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nbroken"),
                 ScriptedReply::of(502, "busy"), ScriptedReply::of(200, "ok")}));
    EXPECT_EQ(text_of(get(server.url())), "ok");
}

TEST_F(HttpRetries, WaitAsLongAsTheServerAsks) {
    const ScriptedReply busy = ScriptedReply::of(429, "", {{"Retry-After", "1"}});
    ScriptedServer server(in_turn({busy, busy, ScriptedReply::of(200)}));
    HttpRequest hurried(server.url());
    hurried.timeout = 1s;
    const auto gave_up = send(hurried);
    EXPECT_EQ(gave_up.error().status(), 429);
    const auto start = std::chrono::steady_clock::now();
    EXPECT_TRUE(succeeded(get(server.url())));
    EXPECT_GE(std::chrono::steady_clock::now() - start, 1s);
}

TEST(HttpRetryDelay, DoublesWithJitterUpToTheCap) {
    const HttpOptions options{.retries = 1000, .retry_delay = 1s, .max_retry_delay = 30s};
    EXPECT_EQ(detail::retry_delay(options, 0, 0s, 0), 500ms);
    EXPECT_EQ(detail::retry_delay(options, 0, 0s, 1), 1s);
    EXPECT_EQ(detail::retry_delay(options, 3, 0s, 0.5), 6s);
    EXPECT_EQ(detail::retry_delay(options, 999, 0s, 0), 15s);
    EXPECT_EQ(detail::retry_delay(options, 0, 10s, 1), 10500ms);
    EXPECT_EQ(detail::retry_delay(options, 0, 30s, 1), 30s);
    EXPECT_EQ(detail::retry_delay(options, 1000, 0s, 0), std::nullopt);
}

TEST(HttpRetryDelay, ReadsBothFormsOfRetryAfter) {
    const auto asked = [](const char* value) {
        HttpHeaders headers;
        headers.add("Date", "Mon, 01 Jun 2020 12:00:00 GMT");
        headers.add("Retry-After", value);
        return detail::retry_after(headers);
    };
    EXPECT_EQ(asked("7"), 7s);
    EXPECT_EQ(asked("Mon, 01 Jun 2020 12:00:09 GMT"), 9s);
    EXPECT_EQ(asked("99999999999999999999999"), Duration::max());
    for (const char* value : {"Mon, 01 Jun 2020 11:00:00 GMT", "-1", "soon"}) {
        EXPECT_EQ(asked(value), 0s);
    }
}

TEST_F(HttpTimeouts, RunInRealTimeWhileTheGameIsPaused) {
    ScriptedServer server(always(ScriptedReply::hang()));
    HttpRequest request(server.url());
    request.timeout = 30ms;
    EXPECT_TRUE(failed_with(runtime.wait(http.send(request)), ErrorCode::timed_out,
                            "HttpRequest::timeout"));
    options.stall_timeout = 20ms;
    reconfigure();
    EXPECT_TRUE(failed_with(runtime.wait(http.get(server.url())), ErrorCode::timed_out));
    EXPECT_EQ(runtime.time(), 0s);
}

TEST_F(HttpTimeouts, NameTheSettingThatRanOut) {
    ScriptedServer server(always(ScriptedReply::raw(
        "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", ScriptedReply::Then::hang)));
    FaultProxy proxy(server.port());
    proxy.on_connection([](int) { return Fault::silence(); });
    options.stall_timeout = 20ms;
    reconfigure();
    EXPECT_TRUE(failed_with(get(server.url()), ErrorCode::timed_out, "stall_timeout"));
    options = test_options();
    options.connect_timeout = 20ms;
    reconfigure();
    EXPECT_TRUE(
        failed_with(get("https" + proxy.url().substr(4)), ErrorCode::timed_out, "connect_timeout"));
}

TEST_F(HttpTimeouts, SpareASlowBodyAndTheRequestsBehindIt) {
    // A piece every 50 ms, for longer than the timeouts.
    Nginx nginx("location = /slow { limit_rate 20k; sendfile_max_chunk 1k; }");
    nginx.write("slow", std::string(50'000, 'x'));
    nginx.write("quick", "quick");
    options.stall_timeout = 1500ms;
    options.max_connections = 1;
    options.retries = 0;
    reconfigure();
    const auto slow = http.get(nginx.url("/slow"));
    HttpRequest queued(nginx.url("/quick"));
    queued.timeout = 1500ms;
    EXPECT_EQ(text_of(send(queued)), "quick");
    EXPECT_TRUE(succeeded(finish(slow)));
}

TEST_F(HttpTimeouts, EndTheWholeQueueBehindASilentServer) {
    ScriptedServer server(always(ScriptedReply::hang()));
    options.stall_timeout = 30ms;
    options.max_connections = 2;
    reconfigure();
    std::vector<Future<HttpResponse>> futures(1000);
    for (auto& future : futures) future = http.get(server.url());
    for (auto& future : futures) ASSERT_TRUE(failed_with(finish(future), ErrorCode::timed_out));
    EXPECT_LT(server.request_count(), 500);
}

}  // namespace
}  // namespace hitchless::test
