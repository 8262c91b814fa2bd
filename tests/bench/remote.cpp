// Loads a level from a pack on nginx, through TLS, HTTP/2 and a 50 ms round trip, beside curl
// fetching the same images as loose files. Each run starts with no connection and an empty cache.
#include <filesystem>
#include <fstream>

#include <hitchless/loaders.hpp>
#include <hitchless/loaders/pack.hpp>
#include <hitchless/net/remote.hpp>

#include "net/support/fault_proxy.hpp"
#include "net/support/nginx.hpp"
#include "support/folders.hpp"
#include "support/harness.hpp"
#include "support/stb_pool.hpp"

namespace {

namespace fs = std::filesystem;
namespace hl = hitchless;
using hl::test::Nginx;
using hl::test::TemporaryFolder;
using Paths = std::vector<std::string>;

constexpr std::size_t level_size = 1000;
constexpr unsigned workers = 2;

/// Milliseconds from nothing until all of `level` is decoded and held.
double load_level(const std::string& url, const Paths& level, const std::string& cache_folder,
                  std::size_t pixel_bytes) {
    const bench::Clock::time_point start = bench::Clock::now();
    hl::Runtime runtime({.workers = workers});
    const hl::Http http(runtime, {.ca_file = Nginx::ca_file(), .proxy = ""});
    hl::Assets assets(runtime);
    assets.mount(hl::remote_source(http, url, {.cache_folder = cache_folder}));
    const auto images = runtime.wait(assets.load_all<hl::Image>(level));
    const bench::Seconds took = bench::Clock::now() - start;

    bench::require(images.has_value(), images ? "" : images.error().message());
    std::size_t bytes = 0;
    for (const hl::Asset<hl::Image>& image : *images) bytes += image->pixels().size();
    bench::require(bytes == pixel_bytes, "the same pixels");
    return 1e3 * took.count();
}

/// Milliseconds until curl has the files on disk. It decodes nothing.
double fetch_with_curl(const std::string& url, const Paths& level, const std::string& flags) {
    const TemporaryFolder folder;
    std::string list;
    for (std::size_t index = 0; index < level.size(); ++index) {
        list += "url = \"" + url + level[index] + "\"\noutput = \"" +
                folder.path(std::to_string(index)) + "\"\n";
    }
    const std::string command = "curl -q --silent --no-progress-meter --fail --noproxy '*' " +
                                flags + " --cacert '" + Nginx::ca_file() + "' --config '" +
                                folder.write("list", list) + "'";
    const double seconds =
        bench::seconds_of([&] { bench::require(std::system(command.c_str()) == 0, command); });
    for (std::size_t index = 0; index < level.size(); ++index) {
        bench::require(fs::file_size(folder.path(std::to_string(index))) ==
                           fs::file_size(fs::path(bench::supertux_folder) / level[index]),
                       "the same files");
    }
    return 1e3 * seconds;
}

void compare_on(const std::string& title, const Paths& level, const std::string& url) {
    const std::size_t pixels = bench::load_with_stb_pool(bench::supertux_folder, level, workers);
    bench::heading("Remote level: 1,000 " + title + " (" + std::to_string(pixels / 1'000'000) +
                   " MB of pixels), 50 ms round trip");
    const auto cold = [&](const char* path) {
        return [&, path] {
            const TemporaryFolder cache;
            return load_level(url + path, level, cache.path(), pixels);
        };
    };
    const auto curl = [&](const char* flags) {
        return [&, flags] { return fetch_with_curl(url + "loose/", level, flags); };
    };
    const TemporaryFolder warm;
    const std::vector<double> cost = bench::compare(
        {{"Hitchless, pack, empty cache", cold("game.pack")},
         {"curl --parallel", curl("--parallel")},
         {"curl --parallel --parallel-max 128", curl("--parallel --parallel-max 128")},
         {"Hitchless, pack, no cache",
          [&] { return load_level(url + "game.pack", level, "", pixels); }},
         {"Hitchless, pack, warm cache",
          [&] { return load_level(url + "game.pack", level, warm.path(), pixels); }},
         {"Hitchless, loose files, empty cache", cold("loose/")}},
        5, "ms");
    bench::at_least("times as fast as curl --parallel", cost[1] / cost[0], 2);
    std::printf("  => times as fast as curl with all 128 of nginx's streams: %.2f\n",
                cost[2] / cost[0]);
}

}  // namespace

int main() {
    const Paths all = bench::png_files_in(bench::supertux_folder);
    bench::require(all.size() >= level_size, "enough images");
    const Nginx nginx;
    const fs::path loose = fs::path(nginx.root()) / "loose";
    for (const std::string& path : all) {
        fs::create_directories((loose / path).parent_path());
        fs::copy_file(fs::path(bench::supertux_folder) / path, loose / path);
    }
    bench::require(hl::write_pack(loose.string(), nginx.root() + "/game.pack").has_value(), "pack");

    const hl::test::FaultProxy distance(nginx.port(Nginx::Protocol::http2),
                                        std::chrono::milliseconds(50));
    const std::string url = "https://127.0.0.1:" + std::to_string(distance.port()) + '/';

    Paths spread;
    while (spread.size() < level_size)
        spread.push_back(all[spread.size() * all.size() / level_size]);
    compare_on("images from all over the pack", spread, url);
    compare_on("images that lie together", {all.begin(), all.begin() + level_size}, url);
}
