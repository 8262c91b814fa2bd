// Flies through ten times more content than the cache holds, and reads the process's peak memory.
// usage: bench_memory [CACHE_MIB IN_FLIGHT_MIB]
#include <deque>
#include <fstream>

#include <hitchless/loaders.hpp>

#include "support/harness.hpp"
#include "support/stb_pool.hpp"

namespace {

namespace hl = hitchless;
using namespace std::chrono_literals;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// A line of /proc/self/status, in bytes.
std::size_t process_memory(const std::string& field) {
    std::ifstream status("/proc/self/status");
    std::size_t kibibytes = 0;
    for (std::string word; status >> word;) {
        if (word == field + ':') status >> kibibytes;
    }
    return kibibytes * 1024;
}

struct Flight {
    std::size_t bytes_seen = 0;
    std::size_t peak_in_use = 0;
};

/// Keeps a window of images loaded, asks ahead for as many again, and goes through three times.
hl::Task<> fly(hl::Runtime& runtime, hl::Assets& assets, const std::vector<std::string>& paths,
               Flight& flight) {
    constexpr std::size_t window = 32;
    std::deque<hl::Load<hl::Image>> held;
    std::int64_t frame = 0;
    std::size_t dropped_in_frame = 0;
    for (std::size_t step = 0; step < 3 * paths.size(); ++step) {
        held.push_back(assets.load<hl::Image>(paths[step % paths.size()]));
        if (held.size() < 2 * window) continue;
        const auto image = co_await held[window];
        bench::require(image.has_value(), "every image loads");
        flight.bytes_seen += (*image)->pixels().size();

        // In use is whatever the game has held during this frame.
        if (std::exchange(frame, runtime.frame()) != runtime.frame()) dropped_in_frame = 0;
        std::size_t in_use = dropped_in_frame;
        for (const hl::Load<hl::Image>& load : held) {
            if (const hl::Image* loaded = load.get()) in_use += loaded->pixels().size();
        }
        flight.peak_in_use = std::max(flight.peak_in_use, in_use);
        if (const hl::Image* oldest = held.front().get())
            dropped_in_frame += oldest->pixels().size();
        held.pop_front();
    }
}

double in_mebibytes(std::size_t bytes) {
    return static_cast<double>(bytes) / mebibyte;
}

}  // namespace

int main(int argc, char** argv) {
    const hl::AssetsOptions options{
        .cache_bytes = (argc > 2 ? std::stoul(argv[1]) : 32) * mebibyte,
        .in_flight_bytes = (argc > 2 ? std::stoul(argv[2]) : 16) * mebibyte};
    const std::vector<std::string> paths = bench::png_files_in(bench::supertux_folder);
    hl::Runtime runtime({.workers = 2});
    hl::Assets assets(runtime, options);
    assets.mount(bench::supertux_folder);
    const std::size_t before = process_memory("VmRSS");

    Flight flight;
    hl::Scope scope(runtime);
    const hl::TaskHandle task = scope.spawn(fly(runtime, assets, paths, flight));
    for (runtime.tick(16ms); !task.done(); runtime.tick(16ms)) runtime.wait_for_work(1ms);

    const std::size_t peak = process_memory("VmHWM") - before;
    const std::size_t allowed = options.cache_bytes + options.in_flight_bytes + flight.peak_in_use;
    bench::heading("Fly three times through " + std::to_string(flight.bytes_seen / 3 / mebibyte) +
                   " MiB of images");
    std::printf(
        "  cache %.0f MiB + in flight %.0f MiB + most in use %.1f MiB; peak memory %.1f MiB\n",
        in_mebibytes(options.cache_bytes), in_mebibytes(options.in_flight_bytes),
        in_mebibytes(flight.peak_in_use), in_mebibytes(peak));
    bench::at_most("peak over that sum", in_mebibytes(peak) / in_mebibytes(allowed), 1.1);
}
