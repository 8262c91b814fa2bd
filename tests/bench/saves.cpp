// What a 50 MB save costs the main thread, beside writing it there.

#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include <hitchless/core.hpp>

#include "support/harness.hpp"

namespace hl = hitchless;
using namespace std::chrono_literals;

namespace {

constexpr std::size_t save_size = 50'000'000;
constexpr int rounds = 15;
constexpr double budget_ms = 2;

struct Cost {
    double worst_frame_ms = 0;
    double until_saved_ms = 0;
    double worst_frame_cpu_ms = 0;  ///< Leaves out the time that other threads had the core.
};

template <class Work>
double milliseconds_of(Work work) {
    return bench::seconds_of(work) * 1e3;
}

/// The first frame counts both the call and its tick. Frames are 1 ms apart, to give a stall many
/// chances to show.
Cost save_in_slot(hl::Runtime& runtime, const hl::SaveSlots& saves) {
    std::string data(save_size, 's');
    hl::Future<> written;
    Cost cost;
    cost.until_saved_ms = milliseconds_of([&] {
        do {
            const double cpu_before = bench::thread_cpu_ms();
            const double frame = milliseconds_of([&] {
                if (!written.valid()) written = saves.write("big", std::move(data));
                runtime.tick(1ms);
            });
            cost.worst_frame_ms = std::max(cost.worst_frame_ms, frame);
            cost.worst_frame_cpu_ms =
                std::max(cost.worst_frame_cpu_ms, bench::thread_cpu_ms() - cpu_before);
            std::this_thread::sleep_for(1ms);
        } while (!written.done());
    });
    bench::require(written.result().has_value(), "the slot was written");
    return cost;
}

template <class Write>
Cost save_blocking(Write write) {
    const std::string data(save_size, 's');
    const double cost = milliseconds_of([&] { bench::require(write(data), "a file was written"); });
    return {cost, cost};
}

/// Prints one row, and returns its worst frame.
double report(const char* name, const std::vector<Cost>& costs) {
    std::vector<double> frames;
    std::vector<double> totals;
    for (const Cost& cost : costs) {
        frames.push_back(cost.worst_frame_ms);
        totals.push_back(cost.until_saved_ms);
    }
    std::printf("  %-40s %14.3f %14.3f %14.1f\n", name, bench::percentile(frames, 0.5),
                bench::percentile(frames, 1), bench::percentile(totals, 0.5));
    return bench::percentile(frames, 1);
}

}  // namespace

int main() {
    // Not the temporary folder, which is often in memory.
    const std::string folder = "bench-saves-" + std::to_string(std::random_device()());
    std::filesystem::create_directory(folder);
    hl::Runtime runtime({.workers = 2, .budget = 2ms});
    const hl::SaveSlots saves(runtime, {.folder = folder});

    std::vector<Cost> slot;
    std::vector<Cost> synced;
    std::vector<Cost> plain;
    for (int round = 0; round < rounds; ++round) {
        slot.push_back(save_in_slot(runtime, saves));
        synced.push_back(save_blocking([&](const std::string& data) {
            hl::Result<hl::AtomicFile> file = hl::AtomicFile::create(folder + "/synced");
            return file && file->append(std::as_bytes(std::span(data))) && file->commit();
        }));
        plain.push_back(save_blocking([&](const std::string& data) {
            std::ofstream file(folder + "/plain", std::ios::binary);
            return static_cast<bool>(file << data << std::flush);
        }));
        // Or the next sync would pay for this file too.
        std::filesystem::remove(folder + "/plain");
    }
    std::filesystem::remove_all(folder);

    bench::heading("A 50 MB save, " + std::to_string(rounds) + " times, in ms");
    std::printf("  %-40s %14s %14s %14s\n", "", "stall, median", "stall, worst", "until saved");
    const double worst = report("SaveSlots: write() and every tick", slot);
    const double blocking = report("blocking, synced and renamed", synced);
    report("blocking std::ofstream, not synced", plain);
    std::printf("  the worst stall is %.0fx shorter than the synced blocking write's\n",
                blocking / worst);
    bench::at_most("worst frame on the CPU, ms",
                   std::ranges::max(slot, {}, &Cost::worst_frame_cpu_ms).worst_frame_cpu_ms,
                   budget_ms);
    bench::at_most("worst frame by the clock, ms", worst, budget_ms);
}
