// What profiling costs when it is off, and while a TraceRecorder records.
#include <ctime>

#include <hitchless/loaders.hpp>

#include "support/harness.hpp"

namespace {

namespace hl = hitchless;
using namespace std::chrono_literals;
using Profiler = std::shared_ptr<hl::ProfilerHook>;

/// Counts zones, stages and counters: each is about one test of a pointer when profiling is off.
class CountingProfiler final : public hl::ProfilerHook {
public:
    std::atomic<std::size_t> points = 0;

private:
    hl::ProfileId begin_zone(const char* /*name*/, std::string_view /*subject*/,
                             hl::ProfileId /*span*/) noexcept override {
        return ++points;
    }
    hl::ProfileId begin_span(const char* /*name*/, std::string_view /*subject*/) noexcept override {
        return ++points;
    }
    void enter_stage(hl::ProfileId /*span*/, const char* /*stage*/) noexcept override { ++points; }
    void set_counter(const char* /*name*/, std::int64_t /*value*/) noexcept override { ++points; }
};

/// In processor time of all threads, which other programs disturb least.
template <class Work>
double nanoseconds_each(int count, Work work) {
    const std::clock_t start = std::clock();
    for (int done = 0; done < count; ++done) work();
    return static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / count;
}

double zone(const Profiler& profiler) {
    return nanoseconds_each(1'000'000, [hook = profiler.get()]() mutable {
        bench::DoNotOptimize(hook);
        const hl::ProfileZone timed(hook, "decode", "art/hero.png");
        benchmark::ClobberMemory();
    });
}

constexpr int ticks = 100'000;

double empty_tick(const Profiler& profiler) {
    hl::Runtime runtime({.workers = 2, .profiler = profiler});
    return nanoseconds_each(ticks, [&] { runtime.tick(16ms); });
}

constexpr int files = 20'000;

/// With no disk and no decoding, so that the profiler's share is as large as it can be.
double tiny_load(const Profiler& profiler) {
    const auto source = std::make_shared<hl::MemorySource>();
    std::vector<std::string> paths;
    while (paths.size() < files) {
        paths.push_back("levels/forest/" + std::to_string(paths.size()) + ".txt");
        bench::require(source->write(paths.back(), "text").has_value(), "writing a file");
    }
    hl::Runtime runtime({.workers = 2, .slow_step = 0ms, .profiler = profiler});
    hl::Assets assets(runtime);
    assets.mount(source);
    const auto load_all = [&] {
        bench::require(runtime.wait(assets.load_all<hl::Text>(paths)).has_value(), "loading");
    };
    return nanoseconds_each(1, load_all) / files;
}

/// Returns the cost with no profiler.
double off_and_on(const char* title, double (*measure)(const Profiler&)) {
    const Profiler recorder = std::make_shared<hl::TraceRecorder>();
    bench::heading(title);
    return bench::compare({{"no profiler", [&] { return measure(nullptr); }},
                           {"TraceRecorder", [&] { return measure(recorder); }}},
                          7, "ns")[0];
}

void print_cost_when_off(double (*measure)(const Profiler&), int count, double idle_zone) {
    const auto counter = std::make_shared<CountingProfiler>();
    measure(counter);
    const double points = static_cast<double>(counter->points) / count;
    std::printf("  of the first, %.1f idle zones, stages and counters take about %.1f ns\n", points,
                points * idle_zone);
}

}  // namespace

int main() {
    const double idle_zone = off_and_on("One zone", zone);
    off_and_on("A tick with nothing to do", empty_tick);
    print_cost_when_off(empty_tick, ticks, idle_zone);
    off_and_on("Each of 20,000 loads of 4 bytes from memory", tiny_load);
    print_cost_when_off(tiny_load, files, idle_zone);
}
