// Loads a game's PNG files, releasing each after use. Arguments name other folders to load.
#include "support/harness.hpp"
#include "support/stb_pool.hpp"

namespace {

double speed_up_on(const std::string& folder) {
    constexpr unsigned workers = 2;
    const std::vector<std::string> paths = bench::png_files_in(folder);
    const std::size_t bytes = bench::load_with_stb_pool(folder, paths, workers);
    bench::heading("Load " + std::to_string(paths.size()) + " PNG files (" +
                   std::to_string(bytes / 1'000'000) + " MB of pixels) from " + folder);
    const auto timed = [&](auto load) {
        return [&, load] {
            return 1e3 * bench::seconds_of([&] {
                       bench::require(load(folder, paths, workers) == bytes, "the same pixels");
                   });
        };
    };
    const std::vector<double> cost = bench::compare(
        {{"Hitchless, 2 workers", timed(bench::load_with_hitchless)},
         {"Asio pool calling stb_image, 2 workers", timed(bench::load_with_stb_pool)}},
        9, "ms");
    return cost[1] / cost[0];
}

}  // namespace

int main(int argc, char** argv) {
    if (argc == 1) bench::at_least("times as fast", speed_up_on(bench::supertux_folder), 2.5);
    for (const char* folder : std::span(argv + 1, argv + argc)) {
        bench::at_least("times as fast", speed_up_on(folder), 2);
    }
}
