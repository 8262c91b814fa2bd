#include <cstdlib>
#include <set>
#include <stdexcept>
#include <thread>

#include "http/stream.hpp"
#include "net/http/http_world.hpp"
#include "support/folders.hpp"

namespace hitchless::test {
namespace {

using HttpRequests = HttpWorld;

TEST_F(HttpRequests, FetchOverEachProtocolAndKeepTheConnection) {
    Nginx nginx;
    const std::string bytes = random_bytes(300'000);
    nginx.write("level.bin", bytes);
    for (const Protocol protocol : all_protocols) {
        for (int round = 0; round < 2; ++round) {
            const Result<HttpResponse> response = get(nginx.url("/level.bin", protocol));
            ASSERT_TRUE(succeeded(response));
            EXPECT_EQ(response->status, 200);
            EXPECT_EQ(response->headers.find("content-LENGTH"), "300000");
            EXPECT_TRUE(response->text() == bytes);
        }
    }
    const auto seen = nginx.requests();
    ASSERT_EQ(seen.size(), 6U);
    for (std::size_t first : {0U, 2U, 4U}) {
        EXPECT_EQ(seen[first].connection, seen[first + 1].connection);
        EXPECT_EQ(seen[first].protocol, first == 4 ? "HTTP/2.0" : "HTTP/1.1");
    }
}

TEST_F(HttpRequests, ThousandsShareAFewConnections) {
    Nginx nginx("keepalive_requests 700; location / { return 200 $uri; }");
    for (const Protocol protocol : all_protocols) {
        std::vector<Future<HttpResponse>> futures(1500);
        for (std::size_t index = 0; index < futures.size(); ++index) {
            futures[index] = http.get(nginx.url('/' + std::to_string(index), protocol));
        }
        for (std::size_t index = 0; index < futures.size(); ++index) {
            ASSERT_EQ(text_of(finish(futures[index])), '/' + std::to_string(index));
        }
    }
    std::set<std::uint64_t> connections;
    for (const Nginx::Request& request : nginx.requests()) connections.insert(request.connection);
    EXPECT_LE(connections.size(), 5 * options.max_connections);
}

TEST_F(HttpRequests, CancelledStreamsLeaveTheOthersWhole) {
    Nginx nginx;
    const std::string bytes = random_bytes(400'000);
    nginx.write("level.bin", bytes);
    std::minstd_rand random(7);
    std::vector<Future<HttpResponse>> futures(200);
    for (auto& future : futures) future = http.get(nginx.url("/level.bin", Protocol::http2));
    for (std::size_t index = 0; index < futures.size(); ++index) {
        if (!futures[index].valid()) continue;
        ASSERT_TRUE(text_of(finish(std::move(futures[index]))) == bytes);
        futures[(index + 1 + random() % 8) % futures.size()] = {};
    }
}

TEST_F(HttpRequests, AreAwaitedWithTemporariesInPlace) {
    ScriptedServer server(
        [](const SeenRequest& seen) { return ScriptedReply::of(201, seen.body); });
    const std::string body(100, 'x');
    run_task([&]() -> Task<> {
        const auto response =
            co_await http.send(HttpRequest("POST", server.url("/a"), "text/plain", body));
        EXPECT_EQ(text_of(response), body);
    });
}

TEST_F(HttpRequests, SendTheirMethodHeadersAndBodyExactly) {
    ScriptedServer server(always(ScriptedReply::of(200)));
    const std::string body = random_bytes(2'000'000);
    HttpRequest put("PUT", server.url("/a?b=c#d"), "application/x-save", body);
    put.headers.add("X-Empty", "");
    ASSERT_TRUE(succeeded(send(put)));
    for (const char* method : {"POST", "DELETE", "HEAD"}) {
        ASSERT_TRUE(succeeded(send(HttpRequest(method, server.url()))));
    }
    const auto seen = server.requests();
    EXPECT_EQ(seen[0].method + ' ' + seen[0].target, "PUT /a?b=c");
    EXPECT_TRUE(seen[0].body == body);
    EXPECT_EQ(seen[0].header("content-type"), "application/x-save");
    EXPECT_EQ(seen[0].header("expect"), "");
    EXPECT_THAT(seen[0].headers, testing::Contains(HeaderLines::value_type("x-empty", "")));
    EXPECT_EQ(seen[1].header("content-length"), "0");
    EXPECT_EQ(seen[1].header("content-type"), "");
    EXPECT_EQ(seen[1].method + seen[2].method + seen[3].method, "POSTDELETEHEAD");
}

TEST_F(HttpRequests, InheritNothingFromTheOneBefore) {
    ScriptedServer server(always(ScriptedReply::of(200)));
    const std::string signed_in = "http://me:word@" + server.url().substr(7);
    ASSERT_TRUE(succeeded(send(HttpRequest("PUT", signed_in, "text/plain", "save"))));
    ASSERT_TRUE(succeeded(get(server.url())));
    const SeenRequest seen = server.requests().at(1);
    EXPECT_EQ(seen.method + seen.header("authorization") + seen.header("content-type") + seen.body,
              "GET");
}

TEST_F(HttpRequests, ShareABodyWithoutCopyingIt) {
    std::string text(1000, 'x');
    const void* const bytes = text.data();
    const HttpRequest request("POST", "http://127.0.0.1", "text/plain", std::move(text));
    EXPECT_EQ(HttpRequest(request).body.bytes().data(), bytes);
}

TEST_F(HttpRequests, ReadInterimFoldedAndChunkedResponses) {
    ScriptedServer server(always(ScriptedReply::raw(
        "HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\n"
        "HTTP/1.1 200 OK: fine\r\nX-Long: a\r\n b\r\nTransfer-Encoding: chunked\r\n\r\n"
        "2\r\nhi\r\n0\r\nX-Trailer: c\r\n\r\n")));
    const Result<HttpResponse> response = get(server.url());
    ASSERT_EQ(text_of(response), "hi");
    EXPECT_THAT(std::vector(response->headers.begin(), response->headers.end()),
                ElementsAre(testing::Pair("X-Long", "a b"), testing::Key("Transfer-Encoding")));
}

TEST_F(HttpRequests, FailOnAStatusUnlessAnyIsAccepted) {
    ScriptedServer server(always(ScriptedReply::of(404, "gone")));
    HttpRequest request(server.url("/level"));
    const Result<HttpResponse> failed = send(request);
    ASSERT_TRUE(failed_with(failed, ErrorCode::status, server.url("/level"), "404"));
    EXPECT_EQ(failed.error().status(), 404);
    request.accept_any_status = true;
    EXPECT_EQ(text_of(send(request)), "gone");
    EXPECT_EQ(server.connection_count(), 1);
}

TEST_F(HttpRequests, DecompressAndLimitTheOriginalSize) {
    Nginx nginx;
    const std::string text(3'000'000, 'a');
    nginx.write("big.txt", text);
    nginx.write("big.bin", text);
    for (const Protocol protocol : all_protocols) {
        for (const char* name : {"/big.txt", "/big.bin"}) {
            HttpRequest request(nginx.url(name, protocol));
            request.max_bytes = text.size();
            EXPECT_TRUE(text_of(send(request)) == text);
            request.max_bytes = text.size() - 1;
            EXPECT_TRUE(failed_with(send(request), ErrorCode::too_large, "max_bytes"));
        }
    }
    EXPECT_LT(nginx.requests().front().body_bytes, 100'000U);
}

TEST_F(HttpRequests, RefuseAHugeLengthAndEndlessHeadersAtOnce) {
    std::string endless = "HTTP/1.1 200 OK\r\n";
    while (endless.size() < 280'000) endless += "X-Padding: " + std::string(1000, 'x') + "\r\n";
    const auto hang = ScriptedReply::Then::hang;
    ScriptedServer server(
        in_turn({ScriptedReply::raw("HTTP/1.1 200 OK\r\nContent-Length: 9000000000\r\n\r\n", hang),
                 ScriptedReply::raw(endless, hang)}));
    EXPECT_TRUE(failed_with(get(server.url()), ErrorCode::too_large, "max_bytes"));
    EXPECT_TRUE(failed_with(get(server.url()), ErrorCode::too_large, "headers"));
}

TEST_F(HttpRequests, NeverTakeABrokenResponseForAWholeOne) {
    ScriptedServer server;
    for (const auto& [bytes, code] : std::initializer_list<std::pair<const char*, ErrorCode>>{
             {"HTTP/1.1 200 OK\r\nContent-Ty", ErrorCode::offline},
             {"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", ErrorCode::offline},
             {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n",
              ErrorCode::offline},
             {"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\nnot gzip", ErrorCode::corrupt},
             {"SSH-2.0-OpenSSH\r\n", ErrorCode::corrupt}}) {
        server.set_handler(always(ScriptedReply::raw(bytes)));
        EXPECT_TRUE(failed_with(get(server.url()), code)) << bytes;
    }
}

TEST_F(HttpRequests, TellOfflineFromTls) {
    Nginx nginx;
    FaultProxy proxy(nginx.port(Protocol::tls));
    const std::string through_proxy = "https://127.0.0.1:" + std::to_string(proxy.port());
    proxy.on_connection([](int) { return Fault::lose_reply(); });
    EXPECT_TRUE(failed_with(get(through_proxy), ErrorCode::offline));
    proxy.refuse(true);
    EXPECT_TRUE(failed_with(get(through_proxy), ErrorCode::offline, "refused"));
    EXPECT_TRUE(
        failed_with(get("https://127.0.0.1:" + std::to_string(nginx.port())), ErrorCode::tls));

    options.ca_file = nginx.root() + "/missing.pem";
    reconfigure();
    EXPECT_TRUE(failed_with(get(nginx.url("/", Protocol::tls)), ErrorCode::tls, "missing.pem"));
    http = Http(runtime, {.proxy = ""});
    EXPECT_TRUE(failed_with(get(nginx.url("/", Protocol::tls)), ErrorCode::tls, "certificate"));
}

TEST_F(HttpRequests, RefuseWhatWouldChangeTheirMeaning) {
    ScriptedServer server(always(ScriptedReply::of(200)));
    const TemporaryFolder folder;
    for (const std::string& url :
         {"file://" + folder.write("a", "b"), "ftp" + server.url().substr(4),
          server.url().substr(7), server.url("/a b"), server.url("/a\r\nX: y"),
          server.url("/a") + '\0' + 'b', std::string(),
          server.url("/a/" + escape_url_component("..") + "/b"),
          server.url("/a/" + escape_url_component(".")),
          server.url("/a/" + escape_url_component("../b"))}) {
        EXPECT_TRUE(failed_with(get(url), ErrorCode::invalid_argument)) << url;
    }
    for (const auto& [name, value] : HeaderLines{{"X", "a\r\nY: b"},
                                                 {"X", "a\nb"},
                                                 {"X", {'a', '\0'}},
                                                 {"X: y", ""},
                                                 {"", "a"},
                                                 {"content-length", "1"}}) {
        HttpRequest request(server.url());
        request.headers.add(name, value);
        EXPECT_TRUE(failed_with(send(request), ErrorCode::invalid_argument, "header")) << name;
    }
    EXPECT_TRUE(failed_with(send(HttpRequest("GET /", server.url())), ErrorCode::invalid_argument));
    options.user_agent = "a\r\nY: b";
    reconfigure();
    EXPECT_TRUE(failed_with(get(server.url()), ErrorCode::invalid_argument, "User-Agent"));
    EXPECT_EQ(server.connection_count(), 0);
}

TEST_F(HttpRequests, KeepEscapedTextAsText) {
    Nginx nginx("location / { return 200 $uri; }");
    std::minstd_rand random(3);
    constexpr std::string_view letters = "a.%2eE?#&=+ :@\xc3\xa9\n";
    for (int round = 0; round < 200; ++round) {
        std::string text;
        while (text.size() <= random() % 6) text += letters[random() % letters.size()];
        const std::string escaped = escape_url_component(text);
        const auto response =
            get(nginx.url("/a/" + escaped + "/b?q=" + escape_url_component("..")));
        if (text == "." || text == "..") {
            EXPECT_TRUE(failed_with(response, ErrorCode::invalid_argument));
        } else {
            EXPECT_EQ(text_of(response), "/a/" + text + "/b");
        }
    }
}

TEST_F(HttpRequests, KeepSecretsOutOfMessages) {
    ScriptedServer server(always(ScriptedReply::of(403, "SECRET")));
    const std::string host = server.url().substr(7);
    for (const std::string& url :
         {"http://SECRET:SECRET@" + host + "/a?key=SECRET#SECRET", "http://me:SEC/RET@" + host,
          "http://me:SE@CRET@" + host, "http://me:SECRET#x@" + host, "me:SECRET@" + host,
          "http:/me:SECRET@" + host, "http://" + host + "x/?mail=a@b&key=SECRET"}) {
        HttpRequest request(url);
        request.headers.add("X-Key", "SECRET");
        EXPECT_THAT(text_of(send(request)), testing::Not(testing::ContainsRegex("SE|RET")));
    }
    EXPECT_EQ(detail::redacted_url("https://a:b@host:1/icon@2x.png?c"),
              "https://host:1/icon@2x.png");
    for (const char* name : {"X-Key", "X-Key: SECRET"}) {
        HttpRequest request(server.url());
        request.headers.add(name, "SECRET\n");
        EXPECT_THAT(text_of(send(request)), testing::Not(HasSubstr("SECRET")));
    }
    options.proxy = "http://me:SECRET@" + host + "x";
    reconfigure();
    EXPECT_THAT(text_of(get(server.url())), testing::Not(HasSubstr("SECRET")));
    EXPECT_THAT(logged, IsEmpty());
}

TEST_F(HttpRequests, UseTheProxyInTheOptionsOrElseTheEnvironment) {
    ScriptedServer origin(always(ScriptedReply::of(200, "direct")));
    ScriptedServer proxy([](const SeenRequest& seen) {
        return ScriptedReply::of(seen.method == "CONNECT" ? 407 : 200, "by proxy");
    });
    for (const char* name : {"no_proxy", "NO_PROXY"}) unsetenv(name);
    setenv("http_proxy", proxy.url().c_str(), 1);
    const OnExit restore([] { unsetenv("http_proxy"); });
    EXPECT_EQ(text_of(get(origin.url())), "direct");
    http = Http(runtime);
    EXPECT_EQ(text_of(get(origin.url("/a"))), "by proxy");

    options.proxy = "http://me:word@" + proxy.url().substr(7);
    reconfigure();
    HttpRequest request("https" + origin.url().substr(4));
    request.headers.add("X-Key", "for the origin");
    EXPECT_TRUE(failed_with(send(request), ErrorCode::offline, "proxy", "407"));
    const auto seen = proxy.requests();
    EXPECT_EQ(seen.front().target, origin.url("/a"));
    EXPECT_EQ(seen.back().header("proxy-authorization"), "Basic bWU6d29yZA==");
    EXPECT_EQ(seen.back().header("x-key"), "");
}

TEST_F(HttpRequests, ParseOnAWorker) {
    ScriptedServer server(in_turn(
        {ScriptedReply::of(200, "42"), ScriptedReply::of(200, "x"), ScriptedReply::of(404, "43")}));
    const auto parse = [main = std::this_thread::get_id()](const HttpResponse& response) {
        EXPECT_NE(std::this_thread::get_id(), main);
        return std::stoi(std::string(response.text()));
    };
    const auto number = [&]() -> Future<int> {
        return http.send(HttpRequest(server.url()), parse);
    };
    occupy_worker();
    const Future<int> first = number();
    tick_until([&] { return server.request_count() == 1; });
    tick(3);
    EXPECT_FALSE(first.done());
    gate.open();
    EXPECT_EQ(finish(first).value_or(0), 42);
    EXPECT_TRUE(failed_with(finish(number()), ErrorCode::exception));
    EXPECT_TRUE(failed_with(finish(number()), ErrorCode::status));
}

TEST_F(HttpRequests, WaitTheirTurnByPriority) {
    ScriptedServer server(in_turn({ScriptedReply::of(200).after(gate), ScriptedReply::of(200)}));
    options.max_connections = 1;
    reconfigure();
    http.get(server.url("/first")).detach();
    gate.wait_for_arrivals();
    const auto ordinary = http.get(server.url("/ordinary"));
    HttpRequest urgent(server.url("/urgent"));
    urgent.priority = Priority::high;
    http.send(urgent).detach();
    // Requests are taken in order, so this one's end shows that the others are queued.
    EXPECT_FALSE(get(""));
    gate.open();
    ASSERT_TRUE(succeeded(finish(ordinary)));
    EXPECT_EQ(server.requests().at(1).target, "/urgent");
}

}  // namespace
}  // namespace hitchless::test
