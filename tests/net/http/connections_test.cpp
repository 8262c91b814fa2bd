#include <csignal>
#include <filesystem>
#include <thread>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "net/http/http_world.hpp"
#include "net/support/listener.hpp"
#include "support/folders.hpp"

namespace hitchless::test {
namespace {

using HttpConnections = HttpWorld;

/// Blocks until `size` bytes have come, or any if `flags` is 0. Empty once the peer has closed.
std::string receive(const Socket& socket, std::size_t size, int flags = 0) {
    std::string bytes(size, '\0');
    const ssize_t count = ::recv(socket.descriptor(), bytes.data(), size, flags);
    bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    return bytes;
}

void pass_on(const Socket& from, const Socket& to) {
    for (std::string bytes; !(bytes = receive(from, 64 << 10)).empty();) to.send_all(bytes);
    ::shutdown(to.descriptor(), SHUT_RDWR);
}

TEST_F(HttpConnections, TunnelThroughAProxyThatSeesNoHeader) {
    Nginx nginx;
    const std::string bytes = random_bytes(300'000);
    nginx.write("a", bytes);
    std::mutex mutex;
    std::string asked;
    const Listener proxy([&](Listener::Connection& client) {
        std::string head;
        while (!head.ends_with("\r\n\r\n") && !client.cut) head += receive(client.socket, 1024);
        {
            const std::scoped_lock lock(mutex);
            asked += head;
        }
        const Socket server;
        if (!server.connect_to_loopback(nginx.port(Protocol::http2))) return;
        client.socket.send_all("HTTP/1.1 200 Connected\r\nX-Proxy: mine\r\n\r\n");
        const std::jthread up([&] { pass_on(client.socket, server); });
        pass_on(server, client.socket);
    });
    options.proxy = proxy.url("");
    reconfigure();
    HttpRequest request(nginx.url("/a?s3cret", Protocol::http2));
    request.headers.add("X-Key", "s3cret");
    for (int round = 0; round < 2; ++round) {
        const Result<HttpResponse> response = send(request);
        ASSERT_TRUE(succeeded(response));
        EXPECT_TRUE(response->text() == bytes);
        EXPECT_FALSE(response->headers.find("X-Proxy"));
    }
    EXPECT_EQ(nginx.requests().back().protocol, "HTTP/2.0");
    EXPECT_EQ(proxy.accepted(), 1);
    const std::scoped_lock lock(mutex);
    EXPECT_THAT(asked, testing::StartsWith("CONNECT 127.0.0.1:"));
    EXPECT_THAT(asked, testing::Not(HasSubstr("s3cret")));
}

TEST_F(HttpConnections, AHandshakeThatIsResetIsOfflineAndRetried) {
    const Listener server([](Listener::Connection& client) {
        receive(client.socket, 1);
        const sockaddr nowhere{AF_UNSPEC, {}};  // Linux dissolves the connection with a reset.
        EXPECT_EQ(::connect(client.socket.descriptor(), &nowhere, sizeof nowhere), 0);
    });
    EXPECT_TRUE(failed_with(get("https" + server.url("").substr(4)), ErrorCode::offline));
    EXPECT_EQ(server.accepted(), 3);
}

TEST_F(HttpConnections, OneThatHasGoneSilentIsLeftHoweverItsRequestsEnd) {
    Nginx nginx;
    nginx.write("long", std::string(200'000, 'x'));
    nginx.write("short", "short");
    enum class End : std::uint8_t { stall, timeout, cancel };
    for (const End end : {End::stall, End::timeout, End::cancel}) {
        // As after a change of network: the connection stays open, and nothing more comes.
        Gate never;
        FaultProxy proxy(nginx.port(Protocol::http2));
        proxy.on_connection(
            [&](int index) { return index == 0 ? Fault::hold_reply(never, 50'000) : Fault(); });
        options.stall_timeout = 300ms;
        options.retries = 0;
        reconfigure();
        const std::string origin = "https" + proxy.url().substr(4);
        const auto first = http.get(origin + "/long");
        never.wait_for_arrivals();
        first.cancel();

        HttpRequest request(origin + "/short");
        if (end == End::timeout) request.timeout = 80ms;
        for (int tries = 0; tries < 30 && proxy.connection_count() == 1; ++tries) {
            const auto response = http.send(request);
            const auto start = std::chrono::steady_clock::now();
            tick_until([&] {
                return response.done() ||
                       (end == End::cancel && std::chrono::steady_clock::now() > start + 80ms);
            });
        }
        EXPECT_GT(proxy.connection_count(), 1) << static_cast<int>(end);
    }
}

TEST_F(HttpConnections, AStreamStallsAloneUnlessItWaitsBehindOneThatMoves) {
    ScriptedServer behind([&](const SeenRequest& seen) {
        return seen.target == "/held/never" ? ScriptedReply::hang()
                                            : ScriptedReply::of(200, "late").after(gate);
    });
    // A piece every 50 ms, for longer than the timeout.
    Nginx nginx(
        "location = /slow { limit_rate 20k; sendfile_max_chunk 1k; }"
        "location /held/ { proxy_pass " +
        behind.url() + "; }");
    nginx.write("slow", std::string(60'000, 'x'));
    options.stall_timeout = 1500ms;
    options.retries = 0;
    reconfigure();
    EXPECT_TRUE(failed_with(get(nginx.url("/none", Protocol::http2)), ErrorCode::status));
    const auto stalled = http.get(nginx.url("/held/never", Protocol::http2));
    const auto slow = http.get(nginx.url("/slow", Protocol::http2));
    const auto later = http.get(nginx.url("/held/late", Protocol::http2));
    EXPECT_TRUE(succeeded(finish(slow)));
    gate.open();
    EXPECT_TRUE(stalled.done());
    EXPECT_TRUE(failed_with(finish(stalled), ErrorCode::timed_out, "stall_timeout"));
    EXPECT_EQ(text_of(finish(later)), "late");
}

TEST_F(HttpConnections, AnUploadStallsOnlyOnceTheServerStopsReading) {
    constexpr std::size_t piece = 1 << 20;
    std::atomic<int> pieces_read = 0;
    Listener server([&](Listener::Connection& client) {
        // A piece every 50 ms, for longer than the timeout.
        while (pieces_read < 30 && !receive(client.socket, piece, MSG_WAITALL).empty()) {
            ++pieces_read;
            std::this_thread::sleep_for(50ms);
        }
        server.wait_at(gate);
    });
    options.stall_timeout = 1s;
    reconfigure();
    const HttpRequest request("POST", server.url(""), "text/plain", std::string(64 * piece, 'x'));
    EXPECT_TRUE(failed_with(send(request), ErrorCode::timed_out, "stall_timeout"));
    EXPECT_EQ(pieces_read, 30);
    EXPECT_EQ(server.accepted(), 1);
}

TEST(KilledDownloads, ResumeInTheNextRun) {
    Runtime runtime({.workers = 1});
    const Http http(runtime, test_options());
    // The run that is killed is this test again, in another process.
    if (const char* url = std::getenv("KILLED_URL")) {
        const Result<> ended = runtime.wait(http.download(url, std::getenv("KILLED_PATH")));
        FAIL() << "it was not killed: " << succeeded(ended).message();
    }
    Nginx nginx;
    const std::string bytes = random_bytes(1'000'000);
    nginx.write("level", bytes);
    Gate never;
    FaultProxy proxy(nginx.port());
    proxy.on_connection(
        [&](int index) { return index == 0 ? Fault::hold_reply(never, 400'000) : Fault(); });
    const TemporaryFolder folder;
    const std::string path = folder.path("level");

    std::string words[] = {"/proc/self/exe", "--gtest_filter=KilledDownloads.*",
                           "KILLED_URL=" + proxy.url("/level"), "KILLED_PATH=" + path};
    char* arguments[] = {words[0].data(), words[1].data(), nullptr};
    char* environment[] = {words[2].data(), words[3].data(), nullptr};
    pid_t child = 0;
    ASSERT_EQ(posix_spawn(&child, arguments[0], nullptr, nullptr, arguments, environment), 0);
    const std::string record = path + ".part-info";
    while (!std::filesystem::exists(record) || std::filesystem::is_empty(record)) {
        ASSERT_EQ(waitpid(child, nullptr, WNOHANG), 0);
        runtime.wait_for_work(1ms);
    }
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    EXPECT_FALSE(std::filesystem::exists(path));

    ASSERT_TRUE(succeeded(runtime.wait(http.download(proxy.url("/level"), path))));
    EXPECT_TRUE(contents_of(path) == bytes);
    EXPECT_EQ(nginx.requests().back().range, "bytes=262144-");
    EXPECT_FALSE(std::filesystem::exists(record));
}

}  // namespace
}  // namespace hitchless::test
