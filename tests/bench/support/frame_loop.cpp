#include "frame_loop.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <thread>

#include "harness.hpp"

namespace bench {
namespace {

void compute(std::size_t iterations) {
    static volatile std::uint64_t kept = 1;
    std::uint64_t state = kept;
    for (std::size_t step = 0; step < iterations; ++step) state = (state ^ state >> 7) * 31 + 1;
    kept = state;
}

/// By the fastest of several tries, as the one that nothing interrupted.
std::size_t iterations_for(Milliseconds work) {
    constexpr std::size_t trial = 500'000;
    Milliseconds fastest = Milliseconds::max();
    for (int attempt = 0; attempt < 20; ++attempt) {
        const Clock::time_point start = Clock::now();
        compute(trial);
        fastest = std::min<Milliseconds>(fastest, Clock::now() - start);
    }
    return static_cast<std::size_t>(work / fastest * trial);
}

}  // namespace

double FrameTimes::late_percent() const {
    const auto late =
        std::ranges::count_if(frames, [](Milliseconds frame) { return frame > period; });
    return 100 * static_cast<double>(late) / static_cast<double>(frames.size());
}

Milliseconds FrameTimes::loading_at(double fraction) const {
    std::vector<Milliseconds> sorted = loading;
    std::ranges::sort(sorted);
    const auto rank = static_cast<std::size_t>(fraction * static_cast<double>(sorted.size()));
    return sorted[std::min(rank, sorted.size() - 1)];
}

FrameLoop::FrameLoop(Milliseconds own_work) : iterations_(iterations_for(own_work)) {}

void FrameLoop::run(FrameTimes& times, const std::function<bool()>& load) const {
    const auto period = std::chrono::round<Clock::duration>(FrameTimes::period);
    const Clock::time_point start = Clock::now();
    Clock::time_point due = start;
    for (bool done = false; !done; due = std::max(due + period, Clock::now())) {
        std::this_thread::sleep_until(due);
        const Clock::time_point before = Clock::now();
        done = load();
        times.loading.emplace_back(Clock::now() - before);
        compute(iterations_);
        times.frames.emplace_back(Clock::now() - due);
    }
    times.total += Clock::now() - start;
}

void print_heading() {
    std::printf("  %-28s %7s %7s %12s %12s %12s %9s\n", "", "frames", "late", "worst frame",
                "loading p99", "loading max", "total");
}

void print_row(const std::string& name, const FrameTimes& times) {
    std::printf("  %-28s %7zu %6.1f%% %9.1f ms %9.2f ms %9.2f ms %7.2f s\n", name.c_str(),
                times.frames.size(), times.late_percent(), std::ranges::max(times.frames).count(),
                times.loading_at(0.99).count(), times.loading_at(1).count(),
                times.total.count() / 1000);
    std::fflush(stdout);
}

}  // namespace bench
