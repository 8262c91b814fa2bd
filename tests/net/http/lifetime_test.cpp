#include <cstring>
#include <filesystem>

#include <netdb.h>
#include <netinet/in.h>

#include "http/stream.hpp"
#include "net/http/http_world.hpp"
#include "support/folders.hpp"

namespace hitchless::test {
namespace {

/// Where the lookup of "held.test" waits. Shared, since nothing joins a lookup's thread.
std::shared_ptr<Gate> lookup_gate(std::shared_ptr<Gate> replacement = nullptr) {
    static std::mutex mutex;
    static std::shared_ptr<Gate> current;
    const std::scoped_lock lock(mutex);
    if (replacement) current = std::move(replacement);
    return current;
}

}  // namespace
}  // namespace hitchless::test

// This program's only resolver, so that no test can reach a real one. It knows "loopback.test".
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
extern "C" int getaddrinfo(const char* name, const char* service, const addrinfo* /*hints*/,
                           addrinfo** result) {
    if (std::strcmp(name, "held.test") == 0) hitchless::test::lookup_gate()->pass();
    if (std::strcmp(name, "loopback.test") != 0) return EAI_NONAME;
    struct Answer {
        addrinfo info;
        sockaddr_in address;
    };
    // One block, as glibc's freeaddrinfo expects.
    auto* answer = static_cast<Answer*>(std::calloc(1, sizeof(Answer)));
    answer->address = {AF_INET,
                       htons(static_cast<std::uint16_t>(std::stoi(service))),
                       {htonl(INADDR_LOOPBACK)},
                       {}};
    answer->info.ai_family = AF_INET;
    answer->info.ai_socktype = SOCK_STREAM;
    answer->info.ai_addrlen = sizeof answer->address;
    answer->info.ai_addr = reinterpret_cast<sockaddr*>(&answer->address);
    *result = &answer->info;
    return 0;
}

namespace hitchless::test {
namespace {

using HttpLifetime = HttpWorld;

std::ptrdiff_t entries_in(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

/// Holds lookups of "held.test", and at its end waits until their threads have gone.
class HttpLookups : public HttpWorld {
public:
    void TearDown() override {
        lookups->open();
        tick_until([&] { return entries_in("/proc/self/task") <= threads_; });
    }

    std::shared_ptr<Gate> lookups = lookup_gate(std::make_shared<Gate>());

private:
    std::ptrdiff_t threads_ = entries_in("/proc/self/task");
};

TEST_F(HttpLookups, FindANameOrSayOffline) {
    Nginx nginx;
    nginx.write("a", "found");
    const auto url = [&](const std::string& start, Protocol protocol) {
        return start + ".test:" + std::to_string(nginx.port(protocol)) + "/a";
    };
    EXPECT_EQ(text_of(get(url("http://loopback", Protocol::plain))), "found");
    EXPECT_TRUE(failed_with(get(url("http://unknown", Protocol::plain)), ErrorCode::offline,
                            "unknown.test", "resolve"));
    EXPECT_TRUE(
        failed_with(get(url("https://loopback", Protocol::tls)), ErrorCode::tls, "loopback.test"));
}

TEST_F(HttpLookups, ThatAreCancelledOrTimeOutHoldUpNothing) {
    ScriptedServer server(always(ScriptedReply::of(200)));
    const auto held = http.get("http://held.test");
    lookups->wait_for_arrivals();
    held.cancel();
    EXPECT_TRUE(succeeded(get(server.url())));
    options.connect_timeout = 20ms;
    reconfigure();
    EXPECT_TRUE(failed_with(get("http://held.test"), ErrorCode::timed_out, "connect_timeout"));
}

TEST_F(HttpLookups, DoNotHoldUpAShutdown) {
    Future<HttpResponse> held;
    {
        Runtime other;
        held = Http(other, options).get("http://held.test");
        lookups->wait_for_arrivals();
    }
    EXPECT_TRUE(failed_with(held.result(), ErrorCode::cancelled));
}

TEST_F(HttpLifetime, ACancelledScopeFreesTheConnection) {
    ScriptedServer server(in_turn({ScriptedReply::hang().after(gate), ScriptedReply::of(200)}));
    options.max_connections = 1;
    reconfigure();
    scope.spawn([&]() -> Task<> { static_cast<void>(co_await http.get(server.url())); });
    tick();
    gate.wait_for_arrivals();
    scope.cancel_all();
    EXPECT_TRUE(succeeded(get(server.url())));
}

TEST_F(HttpLifetime, ARequestOutlivesItsClientWhichThenClosesItsConnections) {
    Nginx nginx;
    nginx.write("a", "here");
    ASSERT_TRUE(succeeded(get(nginx.url("/a"))));
    const std::ptrdiff_t descriptors = entries_in("/proc/self/fd");
    const auto response = Http(runtime, options).get(nginx.url("/a"));
    EXPECT_EQ(text_of(finish(response)), "here");
    tick_until([&] { return entries_in("/proc/self/fd") == descriptors; });
}

TEST_F(HttpLifetime, AShutdownEndsEverythingAndTheClientOutlivesIt) {
    Nginx nginx("limit_rate 1;");
    nginx.write("a", random_bytes(1000));
    const TemporaryFolder folder;
    const std::ptrdiff_t descriptors = entries_in("/proc/self/fd");
    std::vector<Future<HttpResponse>> responses;
    std::vector<Future<>> others;
    const auto start_all = [&](const std::string& url) {
        responses.push_back(http.get(url));
        others.push_back(http.send(HttpRequest(url), [](const HttpResponse&) {}));
        others.push_back(http.download(url, folder.path(std::to_string(others.size() % 100))));
    };
    {
        Runtime other;
        http = Http(other, options);
        for (int index = 0; index < 400; ++index)
            start_all(nginx.url("/a", all_protocols[index % 3]));
        EXPECT_FALSE(other.wait(http.get("")));
    }
    start_all(nginx.url("/a"));
    for (const auto& future : responses)
        ASSERT_TRUE(failed_with(future.result(), ErrorCode::cancelled));
    for (const auto& future : others)
        ASSERT_TRUE(failed_with(future.result(), ErrorCode::cancelled));
    responses.clear();
    others.clear();
    reconfigure();
    EXPECT_EQ(entries_in("/proc/self/fd"), descriptors);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

/// Pauses before every other piece, and has a worker let it go on.
class HaltingReceiver final : public detail::HttpReceiver {
public:
    explicit HaltingReceiver(Runtime& runtime) : runtime_(runtime) {}

    Result<> on_head(detail::StreamHead head) override {
        range = detail::content_range_of(head.headers);
        return {};
    }
    Result<Flow> on_body(std::span<const std::byte> bytes) override {
        if (++pieces_ % 2 == 1) {
            runtime_.run([this] { call.resume(); }).detach();
            return Flow::paused;
        }
        body.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        return Flow::taken;
    }
    void on_end(Result<> result) noexcept override {
        outcome = std::move(result);
        ended.open();
    }

    detail::HttpCall call;
    std::optional<detail::ContentRange> range;
    std::string body;
    Result<> outcome;
    Gate ended;

private:
    Runtime& runtime_;
    int pieces_ = 0;
};

TEST_F(HttpLifetime, AStreamFlowsPieceByPieceWithNoTick) {
    Nginx nginx;
    const std::string bytes = random_bytes(1'000'000);
    nginx.write("a.txt", bytes);
    for (const Protocol protocol : all_protocols) {
        const auto receiver = std::make_shared<HaltingReceiver>(runtime);
        HttpRequest request(nginx.url("/a.txt", protocol));
        request.headers.add("Range", "bytes=10-");
        // On the one worker, so that no resume can come before the call is stored.
        runtime.run([&] { receiver->call = detail::stream_http(http, request, receiver); })
            .detach();
        receiver->ended.pass();
        drain_worker();
        ASSERT_TRUE(succeeded(receiver->outcome));
        EXPECT_TRUE(receiver->body == bytes.substr(10));
        EXPECT_EQ(receiver->range.value().total, bytes.size());
    }
}

}  // namespace
}  // namespace hitchless::test
