#include <hitchless/loaders/pack.hpp>

#include "net/remote/remote_world.hpp"

namespace hitchless::test {
namespace {

class RemotePacks : public RemoteWorld {
public:
    /// Serves /game.pack, with `count` files of noise that are named from "1000" up.
    std::string publish(std::size_t count, std::size_t size, unsigned version = 0) {
        const TemporaryFolder folder;
        paths.clear();
        texts.clear();
        for (unsigned index = 0; index < count; ++index) {
            paths.push_back(std::to_string(1000 + index));
            texts.push_back(noise(size, index == 0 ? 0 : index + 100'000 * version));
            folder.write("in/" + paths.back(), texts.back());
        }
        return publish(folder);
    }

    std::string publish(const TemporaryFolder& folder) {
        EXPECT_TRUE(succeeded(write_pack(folder.path("in"), folder.path("out"), {.workers = 1})));
        std::string pack = contents_of(folder.path("out"));
        nginx.write("game.pack", pack);
        return pack;
    }

    testing::AssertionResult all_load() {
        const auto notes = runtime.wait(assets->load_all<Note>(paths));
        if (!notes) return succeeded(notes);
        for (std::size_t index = 0; index < paths.size(); ++index) {
            if ((*notes)[index]->text != texts[index]) {
                return testing::AssertionFailure() << paths[index] << " differs";
            }
        }
        return testing::AssertionSuccess();
    }

    std::vector<std::string> paths;
    std::vector<std::string> texts;
};

/// The first and last byte of "bytes=1-2" or "bytes=-2".
std::pair<std::size_t, std::size_t> range_in(const SeenRequest& request, std::size_t size) {
    const std::string range = request.header("range").substr(6);
    const std::size_t last = std::stoul(range.substr(range.find('-') + 1));
    if (range.starts_with('-')) return {size - std::min(size, last), size - 1};
    return {std::stoul(range), std::min(last, size - 1)};
}

ScriptedReply part_of(const std::string& file, std::size_t first, std::size_t last,
                      HeaderLines headers = {}) {
    headers.emplace_back("Content-Range", "bytes " + std::to_string(first) + '-' +
                                              std::to_string(last) + '/' +
                                              std::to_string(file.size()));
    return ScriptedReply::of(206, file.substr(first, last + 1 - first), headers);
}

TEST_F(RemotePacks, AnswerAsALocalOneDoes) {
    const TemporaryFolder folder;
    const std::string large = noise(300'000) + repeated("text", 100'000);
    folder.write("in/Art/sky.ppm", ppm_of(300, 400));
    folder.write("in/empty", "");
    folder.write("in/large", large);
    publish(folder);
    write("base", "text");
    restart(nginx.url("/game.pack", Nginx::Protocol::http2), {.max_file_bytes = 700'000});
    EXPECT_THAT(*finish(assets->list()), ElementsAre("Art/sky.ppm", "base", "empty", "large"));
    EXPECT_EQ((*finish(assets->load<Image>("Art/sky.ppm")))->height(), 400);
    EXPECT_EQ(text_of("empty"), "");
    EXPECT_EQ(text_of("large"), large);
    EXPECT_EQ(text_of("base"), "text");
    EXPECT_THAT(text_of("art/sky.ppm"), HasSubstr("differs only in letter case"));
    restart(nginx.url("/game.pack"), {.max_file_bytes = 699'999});
    EXPECT_TRUE(failed_with(load("large"), ErrorCode::too_large, "max_file_bytes"));
}

TEST_F(RemotePacks, OpenWithTwoRequestsAndOneWhenCached) {
    publish(100, 4000);
    EXPECT_TRUE(succeeded(finish(restart(network.url("/game.pack")))));
    EXPECT_EQ(network.request_count(), 2);
    EXPECT_TRUE(succeeded(finish(restart(network.url("/game.pack")))));
    EXPECT_EQ(network.request_count(), 3);
}

TEST_F(RemotePacks, AnIndexLongerThanTheGuessIsFetchedByItself) {
    const TemporaryFolder folder;
    const std::string deep = repeated(std::string(200, 'd') + '/', 10);
    for (int index = 0; index < 140; ++index)
        folder.write("in/" + deep + std::to_string(index), "x");
    publish(folder);
    restart(nginx.url("/game.pack"));
    EXPECT_EQ(text_of(deep + "69"), "x");
}

TEST_F(RemotePacks, NeighboursShareARequestAndEachIsReadyAsItArrives) {
    const std::string pack = publish(50, 4000);
    const ScriptedServer server([&](const SeenRequest& request) {
        const auto [first, last] = range_in(request, pack.size());
        ScriptedReply reply = part_of(pack, first, last);
        if (first == 48) return ScriptedReply::hang();
        if (last - first + 1 != std::size_t{49} * 4000) return reply;
        reply.bytes.resize(reply.bytes.size() - 100);
        return ScriptedReply::raw(reply.bytes, ScriptedReply::Then::hang);
    });
    options.max_requests = 1;
    restart(server.url("/game.pack"));
    std::optional blocker = assets->load<Note>(paths[0]);
    tick_until([&] { return server.request_count() == 3; });
    const Batch<Note> rest = assets->load_all<Note>(std::span(paths).subspan(1));
    settle();
    blocker.reset();
    EXPECT_EQ((*finish(rest[47]))->text, texts[48]);
    EXPECT_FALSE(rest[48].done());
    EXPECT_EQ(server.request_count(), 4);
}

TEST_F(RemotePacks, NoMoreIsFetchedThanLoadsTakeUp) {
    publish(60, 10'000);
    ASSERT_TRUE(finish(restart(network.url("/game.pack"), {.in_flight_bytes = 30'000})));
    network.on_request([&](const SeenRequest&) { return Fault::hold_reply(held); });
    const Batch<Note> notes = assets->load_all<Note>(paths);
    settle();
    occupy_worker();
    held.open();
    tick_until([&] { return network.answer_count() >= 2 + 3; });
    ASSERT_TRUE(finish(http.get(network.url("/game.pack"))));
    EXPECT_EQ(network.request_count(), 2 + 3 + 1);
    gate.open();
    EXPECT_TRUE(all_load());
}

TEST_F(RemotePacks, ACutTransferGoesOnWhereItStopped) {
    publish(1, 900'000);
    ASSERT_TRUE(finish(restart(network.url("/game.pack"))));
    network.on_request([](const SeenRequest&) { return Fault::cut_reply(100'000); });
    EXPECT_TRUE(all_load());
    EXPECT_EQ(network.request_count(), 2 + 10);
}

TEST_F(RemotePacks, AllArrivesOverANetworkThatLosesThings) {
    publish(200, 3000);
    http = Http(runtime, {.proxy = "", .retries = 20, .retry_delay = 0ms});
    network.lose_at_random(0.3, 7);
    options.max_merged_bytes = 10'000;
    restart(network.url("/game.pack"));
    EXPECT_TRUE(all_load());
    EXPECT_GT(network.fault_count(), 0);
}

TEST_F(RemotePacks, ComeFromServersThatRedirectOrLackRangesOrETagsAndThenWorkOffline) {
    publish(40, 5000);
    for (const std::string folder : {"/", "/moved/", "/no-ranges/", "/no-etag/"}) {
        SCOPED_TRACE(folder);
        options.cache_folder = cache.path() + folder;
        for (const bool offline : {false, false, true}) {
            network.refuse(offline);
            restart(network.url(folder + "game.pack"));
            EXPECT_TRUE(all_load());
        }
    }
    options.max_whole_pack_bytes = 1000;
    EXPECT_TRUE(failed_with(finish(restart(nginx.url("/no-ranges/game.pack"))),
                            ErrorCode::too_large, "max_whole_pack_bytes"));
}

TEST_F(RemotePacks, ComeFromServersThatSendOtherThanWhatWasAsked) {
    const std::string pack = publish(40, 5000);
    nginx.write("game.txt", pack);
    options.cache_folder.clear();
    const std::vector<ScriptedServer::Handler> servers = {
        [&](const SeenRequest& request) {  // At most so much at a time.
            const auto [first, last] = range_in(request, pack.size());
            return part_of(pack, first, std::min(last, first + 7000));
        },
        [&](const SeenRequest& request) {  // Ranges only at first.
            const auto [first, last] = range_in(request, pack.size());
            return first == 0 ? part_of(pack, first, last) : ScriptedReply::of(200, pack);
        },
        [&](const SeenRequest& request) {  // Parts of the compressed file.
            if (request.header("range").empty()) return ScriptedReply::of(200, pack);
            const std::string compressed = "\x1F\x8B" + noise(1000);
            const auto [first, last] = range_in(request, compressed.size());
            return part_of(compressed, first, last, {{"Content-Encoding", "gzip"}});
        }};
    for (const ScriptedServer::Handler& handler : servers) {
        const ScriptedServer server(handler);
        restart(server.url("/game.pack"));
        EXPECT_TRUE(all_load());
    }
    for (const char* compressible : {"/game.txt", "/no-ranges/game.txt"}) {
        restart(nginx.url(compressible));
        EXPECT_TRUE(all_load());
    }
}

TEST_F(RemotePacks, BehindASignInPageTheCacheAnswers) {
    const std::string pack = publish(2, 5000);
    ScriptedServer server([&](const SeenRequest& request) {
        const auto [first, last] = range_in(request, pack.size());
        return part_of(pack, first, last);
    });
    restart(server.url("/game.pack"));
    EXPECT_TRUE(text_of(paths[0]) == texts[0]);
    server.set_handler([](const SeenRequest&) { return sign_in_page(); });
    EXPECT_TRUE(succeeded(finish(restart(server.url("/game.pack")))));
    EXPECT_TRUE(text_of(paths[0]) == texts[0]);
    EXPECT_TRUE(failed_with(load(paths[1]), ErrorCode::status, "web page"));
}

TEST_F(RemotePacks, AReplacedOneIsNeverMixedWithTheOld) {
    write("1002", "base");
    for (const char* url : {"/game.pack", "/no-etag/game.pack"}) {
        for (const std::size_t new_size : {5000U, 5001U, 10U}) {
            const TemporaryFolder fresh;
            options.cache_folder = fresh.path();
            publish(3, 5000, 1);
            const std::string old = texts[1];
            restart(nginx.url(url));
            EXPECT_EQ(text_of("1001"), old);
            settle();

            publish(3, new_size, 2);
            EXPECT_EQ(text_of("1001"), old);
            EXPECT_THAT(text_of("1002"), HasSubstr("since it was mounted"));
            assets->mount(remote_source(http, nginx.url(url), options));
            EXPECT_TRUE(all_load());
        }
    }
    options.cache_folder.clear();
    ASSERT_TRUE(finish(restart(nginx.url("/game.pack"))));
    std::filesystem::remove(nginx.root() + "/game.pack");
    EXPECT_TRUE(failed_with(load("1002"), ErrorCode::conflict, "mount it again"));
}

TEST_F(RemotePacks, ANewVersionBringsOnlyTheFilesThatChanged) {
    publish(2, 5000, 1);
    restart(network.url("/game.pack"));
    EXPECT_TRUE(all_load());
    publish(3, 5000, 2);
    ASSERT_TRUE(finish(restart(network.url("/game.pack"))));
    network.refuse(true);
    EXPECT_EQ(text_of("1000"), texts[0]);
    EXPECT_TRUE(failed_with(load("1001"), ErrorCode::offline));
}

TEST_F(RemotePacks, AnUpdateThatBreaksOffLeavesTheOldVersionForOfflinePlay) {
    publish(2, 5000, 1);
    const std::string old = texts[1];
    restart(network.url("/game.pack"));
    EXPECT_TRUE(all_load());
    publish(2, 5000, 2);
    network.on_request([](const SeenRequest& request) {
        return request.header("range").starts_with("bytes=0-") ? Fault() : Fault::drop_request();
    });
    EXPECT_TRUE(failed_with(finish(restart(network.url("/game.pack"))), ErrorCode::offline));
    network.refuse(true);
    EXPECT_EQ(text_of("1001"), old);
}

TEST_F(RemotePacks, AMountThatFailedOfflineWorksOnceTheNetworkIsBack) {
    publish(2, 5000);
    write("1000", "base");
    network.refuse(true);
    EXPECT_TRUE(failed_with(finish(restart(network.url("/game.pack"))), ErrorCode::offline));
    EXPECT_TRUE(failed_with(load("1000"), ErrorCode::offline, "cannot mount"));
    network.refuse(false);
    EXPECT_TRUE(all_load());
}

TEST_F(RemotePacks, OneThatTheServerLacksIsPassedOverOfflineToo) {
    write("note", "base");
    for (const bool offline : {false, true}) {
        network.refuse(offline);
        EXPECT_TRUE(failed_with(finish(restart(network.url("/game.pack"))), ErrorCode::not_found));
        EXPECT_EQ(text_of("note"), "base");
    }
}

TEST_F(RemotePacks, DamageIsNeitherServedNorCached) {
    std::string pack = publish(3, 5000);
    restart(nginx.url("/game.pack"));
    EXPECT_TRUE(all_load());
    damage_the_cache();
    pack[100] ^= 1;
    nginx.write("game.pack", pack);
    restart(nginx.url("/game.pack"));
    EXPECT_TRUE(failed_with(load("1000"), ErrorCode::corrupt, "game.pack", "checksum"));
    publish(3, 5000);
    EXPECT_TRUE(all_load());
}

TEST_F(RemotePacks, ACacheSmallerThanThePackKeepsWhatMountingNeeds) {
    publish(40, 20'000);
    options.cache_bytes = 200'000;
    restart(network.url("/game.pack"));
    for (std::size_t index = 0; index < 40; ++index) EXPECT_EQ(text_of(paths[index]), texts[index]);
    network.refuse(true);
    restart(network.url("/game.pack"));
    EXPECT_EQ(text_of(paths.back()), texts.back());
    EXPECT_TRUE(failed_with(load(paths.front()), ErrorCode::offline));
}

TEST_F(RemotePacks, OtherFilesAreRefusedWithTheReason) {
    const std::pair<const char*, const char*> cases[] = {
        {"PK\3\4", "a zip cannot be streamed"}, {"<html>", "ends in /"}, {"", "not a pack"}};
    for (const auto& [contents, reason] : cases) {
        nginx.write("file", contents);
        EXPECT_TRUE(
            failed_with(finish(restart(nginx.url("/file"))), ErrorCode::unsupported, reason));
    }
    nginx.write("file", publish(3, 5000).substr(0, 9000));
    EXPECT_TRUE(failed_with(finish(restart(nginx.url("/file"))), ErrorCode::corrupt, "truncated"));
}

}  // namespace
}  // namespace hitchless::test
