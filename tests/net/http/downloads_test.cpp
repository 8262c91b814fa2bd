#include <csignal>
#include <filesystem>

#include <sys/resource.h>

#include "http/partial_file.hpp"
#include "net/http/http_world.hpp"
#include "support/folders.hpp"

namespace hitchless::test {
namespace {

constexpr std::size_t block = detail::download_block_size;

// From FIPS 180-2.
constexpr std::string_view sha256_of_a_million_a =
    "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0";

class Downloads : public HttpWorld {
public:
    Result<> download(std::string url, DownloadOptions chosen = {}) {
        return finish(http.download(std::move(url), path, chosen));
    }

    std::vector<std::string> files() const {
        std::vector<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
            names.push_back(entry.path().filename().string());
        }
        return names;
    }

    testing::AssertionResult left_only(const std::string& contents) const {
        if (contents_of(path) != contents) return testing::AssertionFailure() << "other contents";
        return testing::AssertionResult(files().size() == 1) << testing::PrintToString(files());
    }

    /// A reply that breaks off after two and a half blocks of `bytes`.
    ScriptedReply cut_off(const HeaderLines& headers) const {
        std::string whole = ScriptedReply::of(200, bytes, headers).bytes;
        return ScriptedReply::raw(whole.substr(0, whole.size() - bytes.size() + cut));
    }

    const std::size_t cut = 5 * block / 2;
    std::string bytes = random_bytes(1'000'000);
    TemporaryFolder folder;
    std::string path = folder.path("level.pack");
};

/// With nginx behind a proxy that cuts connections.
class CutDownloads : public Downloads {
public:
    CutDownloads() { nginx.write("level", bytes); }

    /// Leaves two blocks on disk, as a run that has ended would.
    void leave_a_part(std::string_view name = "/level", DownloadOptions chosen = {}) {
        proxy.on_connection([this](int) { return Fault::cut_reply(cut); });
        HttpRequest request(proxy.url(name));
        request.retry = HttpRetry::never;
        ASSERT_TRUE(failed_with(finish(http.download(request, path, chosen)), ErrorCode::offline));
        ASSERT_THAT(files(),
                    testing::UnorderedElementsAre("level.pack.part", "level.pack.part-info"));
        proxy.on_connection([](int) { return Fault(); });
    }

    Nginx nginx{
        "location /whole/ { max_ranges 0; } location /dated/ { etag off; }"
        "location /gzip/ { gzip_static always; }"};
    FaultProxy proxy{nginx.port()};
};

TEST_F(Downloads, ReplaceTheFileAndMakeItsFolders) {
    Nginx nginx;
    for (const std::size_t size : {std::size_t{0}, std::size_t{1}, block, 3 * block + 1}) {
        for (const Protocol protocol : all_protocols) {
            nginx.write("a.txt", bytes.substr(0, size));
            const Download started = http.download(nginx.url("/a.txt", protocol), path);
            ASSERT_TRUE(succeeded(runtime.wait(started)));
            EXPECT_TRUE(left_only(bytes.substr(0, size)));
            EXPECT_EQ(started.received(), size);
            EXPECT_EQ(started.fraction(), 1);
        }
    }
    run_task([&]() -> Task<> {
        const auto done =
            co_await http.download(nginx.url("/a.txt"), path + "s/b/c", {.sync = false});
        EXPECT_TRUE(succeeded(done));
    });
}

TEST_F(Downloads, CheckTheHashAndKeepTheOldFileIfItIsWrong) {
    bytes.assign(1'000'000, 'a');
    ScriptedServer server(
        in_turn({ScriptedReply::of(200, bytes + 'b'), ScriptedReply::of(200, bytes)}));
    folder.write("level.pack", "old");
    EXPECT_TRUE(failed_with(download(server.url(), {.sha256 = sha256_of_a_million_a}),
                            ErrorCode::corrupt, "SHA-256", path));
    EXPECT_TRUE(left_only("old"));
    std::string capitals(sha256_of_a_million_a);
    for (char& digit : capitals) digit = static_cast<char>(std::toupper(digit));
    EXPECT_TRUE(succeeded(download(server.url(), {.sha256 = capitals})));
    EXPECT_TRUE(left_only(bytes));
}

TEST_F(Downloads, RefuseBadArgumentsBeforeAsking) {
    ScriptedServer server;
    for (const char* hash : {"", "abc"}) {
        EXPECT_TRUE(failed_with(download(server.url(), {.sha256 = hash}),
                                ErrorCode::invalid_argument, "sha256"));
    }
    EXPECT_TRUE(failed_with(finish(http.download(HttpRequest("POST", server.url()), path)),
                            ErrorCode::invalid_argument));
    EXPECT_TRUE(failed_with(finish(http.download(server.url(), "")), ErrorCode::invalid_argument));
    std::filesystem::create_directory(path);
    EXPECT_TRUE(failed_with(download(server.url()), ErrorCode::io, path, "folder"));
    EXPECT_EQ(server.request_count(), 0);
}

TEST_F(Downloads, PublishNothingThatMayNotBeTheFile) {
    ScriptedServer server;
    const auto answered = [&](const ScriptedReply& reply) {
        server.set_handler(always(reply));
        HttpRequest request(server.url());
        request.accept_any_status = true;
        request.max_bytes = bytes.size();
        Result<> result = finish(http.download(request, path));
        EXPECT_THAT(files(), IsEmpty());
        return result;
    };
    EXPECT_TRUE(failed_with(answered(ScriptedReply::of(404, "page")), ErrorCode::status, "404"));
    EXPECT_TRUE(failed_with(answered(ScriptedReply::of(202, "soon")), ErrorCode::status, "202"));
    EXPECT_TRUE(
        failed_with(answered(ScriptedReply::of(206, "a", {{"Content-Range", "bytes 0-0/9"}})),
                    ErrorCode::corrupt));
    EXPECT_TRUE(failed_with(answered(ScriptedReply::of(200, bytes + 'x')), ErrorCode::too_large));
    EXPECT_TRUE(failed_with(answered(ScriptedReply::raw("HTTP/1.0 200 OK\r\n\r\nhalf")),
                            ErrorCode::unsupported, "sha256"));
    EXPECT_TRUE(failed_with(answered(cut_off({})), ErrorCode::offline));
}

TEST_F(Downloads, ReportAFullDisk) {
    ScriptedServer server(always(ScriptedReply::of(200, bytes, {{"ETag", "\"a\""}})));
    rlimit old{};
    getrlimit(RLIMIT_FSIZE, &old);
    const rlimit small{cut, old.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const Result<> result = download(server.url());
    setrlimit(RLIMIT_FSIZE, &old);
    EXPECT_TRUE(failed_with(result, ErrorCode::io, path));
    EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Downloads, StartOverWhenARangeDoesNotFit) {
    const std::string changed = random_bytes(bytes.size(), 2);
    const auto part = [&](std::size_t first, std::size_t last, HeaderLines headers) {
        headers.emplace_back("Content-Range", "bytes " + std::to_string(first) + '-' +
                                                  std::to_string(last) + "/1000000");
        return ScriptedReply::of(206, changed.substr(first, last + 1 - first), headers);
    };
    const HeaderLines tag = {{"ETag", "\"a\""}};
    for (const ScriptedReply& wrong :
         {part(cut, 999'999, {{"ETag", "\"b\""}}), part(cut - 1, 999'999, tag),
          part(cut, 999'000, tag), part(cut, 999'999, {{"Content-Encoding", "gzip"}}),
          ScriptedReply::of(206, "x", tag),
          ScriptedReply::of(206, "x", {{"Content-Range", "bytes 655360-999999/1000000"}}),
          ScriptedReply::of(416)}) {
        ScriptedServer server(in_turn({cut_off(tag), wrong, ScriptedReply::of(200, changed)}));
        ASSERT_TRUE(succeeded(download(server.url())));
        EXPECT_TRUE(left_only(changed));
        EXPECT_EQ(server.requests().at(1).header("range"), "bytes=655360-");
        EXPECT_EQ(server.requests().at(2).header("range"), "");
    }
}

TEST_F(Downloads, ResumeOnlyWithAStrongValidator) {
    const char* const date = "Mon, 01 Jun 2020 12:00:00 GMT";
    for (const HeaderLines& weak :
         {HeaderLines{{"ETag", "W/\"a\""}}, HeaderLines{{"Last-Modified", date}, {"Date", date}}}) {
        ScriptedServer server(in_turn({cut_off(weak), ScriptedReply::of(200, bytes)}));
        ASSERT_TRUE(succeeded(download(server.url())));
        EXPECT_TRUE(left_only(bytes));
        EXPECT_EQ(server.requests().at(1).header("range"), "");
    }
}

TEST_F(Downloads, WaitForASlowDiskWithoutHoldingUpOtherRequests) {
    Nginx nginx;
    Gate reply;
    FaultProxy proxy(nginx.port());
    bytes = random_bytes(40 * block);
    nginx.write("level", bytes);
    nginx.write("small", "small");
    proxy.on_connection([&](int) { return Fault::hold_reply(reply); });
    const Download started = http.download(proxy.url("/level"), path);
    reply.wait_for_arrivals();
    occupy_worker();
    reply.open();
    tick_until([&] { return started.received() >= 8 * block; });
    for (int round = 0; round < 50; ++round) EXPECT_EQ(text_of(get(nginx.url("/small"))), "small");
    EXPECT_LE(started.received(), 9 * block);
    EXPECT_EQ(started.total(), bytes.size());
    EXPECT_NEAR(started.fraction(), 0.21, 0.02);
    gate.open();
    ASSERT_TRUE(succeeded(finish(started)));
    EXPECT_TRUE(left_only(bytes));
}

TEST_F(Downloads, ToOnePathTakeTurns) {
    const std::string other = random_bytes(bytes.size(), 2);
    ScriptedServer first(always(ScriptedReply::of(200, bytes).after(gate)));
    ScriptedServer second(always(ScriptedReply::of(200, other)));
    const Download early = http.download(first.url(), path);
    gate.wait_for_arrivals();
    const Download late =
        Http(runtime, options).download(second.url(), folder.path("./level.pack"));
    drain_worker();
    EXPECT_EQ(second.request_count(), 0);
    gate.open();
    EXPECT_TRUE(succeeded(finish(early)));
    EXPECT_TRUE(succeeded(finish(late)));
    EXPECT_TRUE(left_only(other));
}

TEST_F(Downloads, InTheirHundredsKeepFewFilesOpen) {
    ScriptedServer server(always(ScriptedReply::of(200, "a").after(gate)));
    std::vector<Future<>> all(200);
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index] = http.download(server.url(), path + std::to_string(index), {.sync = false});
    }
    tick_until([&] { return files().size() >= 64; });
    drain_worker();
    EXPECT_EQ(files().size(), 64U);
    gate.open();
    for (const Future<>& one : all) ASSERT_TRUE(succeeded(finish(one)));
}

TEST_F(CutDownloads, GoOnForAsLongAsEachAttemptGainsSomething) {
    nginx.write("dated/level", bytes);
    proxy.on_connection([](int) { return Fault::cut_reply(100'000); });
    for (const char* name : {"/level", "/dated/level"}) {
        reconfigure();
        ASSERT_TRUE(succeeded(download(proxy.url(name))));
        EXPECT_TRUE(left_only(bytes));
    }
    EXPECT_EQ(proxy.connection_count(), 22);
}

TEST_F(CutDownloads, ResumeInALaterRun) {
    leave_a_part();
    ASSERT_TRUE(succeeded(download(proxy.url("/level"))));
    EXPECT_TRUE(left_only(bytes));
    EXPECT_EQ(nginx.requests().back().body_bytes, bytes.size() - 2 * block);
}

TEST_F(CutDownloads, ResumeAtOnceAfterACancel) {
    proxy.on_connection(
        [&](int index) { return index == 0 ? Fault::hold_reply(gate, cut) : Fault(); });
    const Download first = http.download(proxy.url("/level"), path);
    tick_until([&] { return first.received() >= 2 * block; });
    first.cancel();
    ASSERT_TRUE(succeeded(download(proxy.url("/level"))));
    EXPECT_TRUE(left_only(bytes));
    EXPECT_THAT(nginx.requests(), testing::Contains(testing::Field(&Nginx::Request::status, 206)));
}

TEST_F(CutDownloads, CanBeResumedWithoutHavingEnded) {
    proxy.on_connection(
        [&](int index) { return index == 0 ? Fault::hold_reply(gate, cut) : Fault(); });
    const Download running = http.download(proxy.url("/level"), path);
    tick_until([&] { return running.received() >= 2 * block; });
    // The job that writes may queue itself once more, behind the first of these.
    drain_worker();
    drain_worker();
    // What a process that is killed now would leave.
    const std::string copy = folder.path("copy");
    for (const char* suffix : {".part", ".part-info"})
        std::filesystem::copy(path + suffix, copy + suffix);
    ASSERT_TRUE(succeeded(finish(http.download(proxy.url("/level"), copy))));
    EXPECT_TRUE(contents_of(copy) == bytes);
    EXPECT_EQ(nginx.requests().back().range, "bytes=524288-");
}

TEST_F(CutDownloads, NeverJoinTwoVersions) {
    for (const char* name : {"level", "dated/level", "whole/level"}) {
        std::filesystem::remove(path);
        reconfigure();
        nginx.write(name, bytes);
        leave_a_part(std::string("/") + name);
        const std::string changed = random_bytes(block, 2);
        nginx.write(name, changed);
        ASSERT_TRUE(succeeded(download(proxy.url("/") + name)));
        EXPECT_TRUE(left_only(changed));
    }
}

TEST_F(CutDownloads, ResumeFromAnotherUrlOnlyByTheHash) {
    bytes.assign(1'000'000, 'a');
    nginx.write("level", bytes);
    for (const auto hash :
         {std::optional(sha256_of_a_million_a), std::optional<std::string_view>()}) {
        std::filesystem::remove(path);
        reconfigure();
        leave_a_part("/level?signature=1", {.sha256 = hash});
        ASSERT_TRUE(succeeded(download(proxy.url("/level?signature=2"), {.sha256 = hash})));
        EXPECT_TRUE(left_only(bytes));
        EXPECT_EQ(nginx.requests().back().status, hash ? 206 : 200);
    }
}

TEST_F(CutDownloads, SurviveWhateverACrashLeaves) {
    std::minstd_rand random(5);
    for (int round = 0; round < 24; ++round) {
        std::filesystem::remove(path);
        reconfigure();
        leave_a_part("/level", {.sync = false});
        const char* const name = round % 2 == 0 ? "level.pack.part" : "level.pack.part-info";
        std::string left = contents_of(folder.path(name));
        const std::size_t place = random() % left.size();
        if (round % 3 == 0) left[place] ^= 1;
        if (round % 3 == 1) left.resize(place);
        if (round % 3 == 2) left += random_bytes(600'000, 9);
        folder.write(name, left);
        ASSERT_TRUE(succeeded(download(proxy.url("/level"), {.sync = false})));
        ASSERT_TRUE(left_only(bytes)) << round;
        EXPECT_EQ(nginx.requests().back().status, round % 3 == 2 ? 206 : 200);
    }
}

TEST_F(Downloads, NeverPutASignInPageInAFilesPlace) {
    const ScriptedServer portal(always(
        ScriptedReply::of(200, "<p>Sign in", {{"Content-Type", "text/html; charset=utf-8"}})));
    folder.write("level.pack", "old");
    EXPECT_TRUE(failed_with(download(portal.url("/level")), ErrorCode::status, "web page"));
    EXPECT_TRUE(left_only("old"));

    path = folder.path("news.HTML");
    EXPECT_TRUE(succeeded(download(portal.url("/news"))));
}

TEST_F(Downloads, TakeABodyThatInflatesAThousandfold) {
    constexpr std::uintmax_t size = 150'000'000;
    const Nginx nginx("gzip_static always;");
    const std::string pack =
        "head -c " + std::to_string(size) + " /dev/zero | gzip >'" + nginx.root() + "/zeros.gz'";
    ASSERT_EQ(std::system(pack.c_str()), 0);
    ASSERT_TRUE(succeeded(download(nginx.url("/zeros", Protocol::plain), {.sync = false})));
    EXPECT_EQ(std::filesystem::file_size(path), size);
}

TEST_F(CutDownloads, GiveTheOriginalBytesOfAGzippedBody) {
    const std::string plain = nginx.write("gzip/level", bytes);
    ASSERT_EQ(std::system(("gzip " + plain).c_str()), 0);
    proxy.on_connection([&](int index) { return index == 0 ? Fault::cut_reply(cut) : Fault(); });
    ASSERT_TRUE(succeeded(download(proxy.url("/gzip/level"))));
    EXPECT_TRUE(left_only(bytes));
    EXPECT_EQ(proxy.connection_count(), 2);
    EXPECT_EQ(nginx.requests().back().range, "");
}

TEST_F(Downloads, KeepTheirRecordInFormatVersion1) {
    const detail::DownloadTarget target{path, "https://example.test/level", "", false};
    auto file = detail::PartialFile::try_open(target);
    ASSERT_TRUE(succeeded((*file)->restart("\"tag\"")));
    ASSERT_TRUE(succeeded((*file)->append(std::as_bytes(std::span(bytes)).first(block))));
    ASSERT_TRUE(succeeded((*file)->checkpoint()));
    EXPECT_EQ(contents_of(path + ".part-info"), contents_of(HITCHLESS_GOLDEN_RECORD));
}

}  // namespace
}  // namespace hitchless::test
