#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <hitchless/net/remote.hpp>

#include "loaders/pack/archives.hpp"
#include "net/support/fault_proxy.hpp"
#include "net/support/nginx.hpp"
#include "net/support/scripted_server.hpp"
#include "support/asset_world.hpp"
#include "support/folders.hpp"

namespace hitchless::test {

inline std::vector<std::filesystem::path> files_in(const std::string& folder) {
    return {std::filesystem::directory_iterator(folder), {}};
}

/// What a hotel's network answers to any request.
inline ScriptedReply sign_in_page() {
    return ScriptedReply::of(200, "<html>Sign in", {{"Content-Type", "Text/HTML; charset=utf-8"}});
}

/// An `AssetWorld` beside nginx, which it reaches through a network that can fail.
class RemoteWorld : public AssetWorld {
public:
    /// As if the game had been started again, with `url` mounted over the files in memory.
    Future<> restart(const std::string& url, AssetsOptions limits = {.cache_bytes = 0}) {
        start(limits);
        return assets->mount(remote_source(http, url, options));
    }

    Result<Asset<Note>> load(std::string_view path) { return finish(assets->load<Note>(path)); }

    void damage_the_cache() const {
        for (const std::filesystem::path& file : files_in(cache.path())) {
            std::string bytes = contents_of(file);
            bytes.back() ^= 1;
            cache.write(file.filename().string(), bytes);
        }
    }

    Gate held;  ///< For replies.
    TemporaryFolder cache;
    RemoteOptions options{.cache_folder = cache.path()};
    Nginx nginx{R"(
        location /moved/ { rewrite ^/moved/(.*)$ /$1 redirect; }
        location /no-ranges/ { alias root/; max_ranges 0; }
        location /no-etag/ { alias root/; etag off; }
        location /no-store/ { alias root/; add_header Cache-Control "private, no-store"; }
        location /down/ { return 503; }
        location /signed/ { alias root/; if ($arg_token != "s3cret") { return 403; } })"};
    FaultProxy network{nginx.port()};
    Http http{runtime, {.ca_file = Nginx::ca_file(), .proxy = "", .retry_delay = 1ms}};
};

}  // namespace hitchless::test
