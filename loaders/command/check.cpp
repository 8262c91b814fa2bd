#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <vector>

#include <nlohmann/json.hpp>

#include <hitchless/loaders.hpp>

#include "commands.hpp"
#include "kinds.hpp"
#include "output.hpp"
#include "paths.hpp"
#include "trace/chrome_trace.hpp"

namespace hitchless::command {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;
using Paths = std::vector<std::string>;

struct Findings {
    double tick_at(double rank) const {
        return tick_milliseconds[static_cast<std::size_t>(
            rank * static_cast<double>(tick_milliseconds.size() - 1))];
    }

    Paths paths;
    std::vector<Result<Asset<Description>>> results;
    std::size_t failures = 0;
    std::size_t bytes = 0;
    double seconds = 0;
    std::vector<double> tick_milliseconds;  ///< Sorted, and never empty.
};

/// Git's own files, and the "._" companions that macOS writes on other systems' disks.
bool is_litter(const std::string& path) {
    const std::string rooted = '/' + path;
    return rooted.find("/.git/") != std::string::npos || rooted.find("/._") != std::string::npos;
}

/// Mounts `path`, or its folder if it is a single asset, and returns the paths to load.
Result<Paths> mount_and_list(Runtime& runtime, Assets& assets, const std::string& path) {
    const Result<> mounted = runtime.wait(assets.mount(path));
    if (mounted) {
        Result<Paths> paths = runtime.wait(assets.list());
        if (paths) std::erase_if(*paths, is_litter);
        return paths;
    }
    if (mounted.error().code() != ErrorCode::unsupported) return fail(mounted.error());
    const std::filesystem::path file = std::filesystem::absolute(detail::native_path(path));
    const std::string extension = detail::fold_case(detail::utf8_path(file.extension()));
    if (extension == ".zip" || extension == ".pack" || extension == ".pak") {
        return fail(mounted.error());
    }
    assets.mount(detail::utf8_path(file.parent_path()));
    return Paths{detail::utf8_path(file.filename())};
}

Findings load_everything(Runtime& runtime, Assets& assets, Paths paths) {
    Findings findings;
    ProgressBar progress;
    const Clock::time_point start = Clock::now();
    const Batch<Description> batch = assets.load_all<Description>(paths);
    do {
        if (!batch.done()) runtime.wait_for_work(std::chrono::milliseconds(50));
        const Clock::time_point before = Clock::now();
        runtime.tick(Duration::zero());
        findings.tick_milliseconds.push_back(Milliseconds(Clock::now() - before).count());
        progress.show(batch.finished(), batch.size());
    } while (!batch.done());
    findings.seconds = std::chrono::duration<double>(Clock::now() - start).count();

    std::ranges::sort(findings.tick_milliseconds);
    for (std::size_t index = 0; index < batch.size(); ++index) {
        const auto& result = findings.results.emplace_back(batch[index].result());
        findings.failures += result ? 0U : 1U;
        findings.bytes += result ? (*result)->bytes : 0;
    }
    findings.paths = std::move(paths);
    return findings;
}

void print_as_json(const Findings& findings) {
    auto assets = nlohmann::ordered_json::array();
    for (std::size_t index = 0; index < findings.paths.size(); ++index) {
        const Result<Asset<Description>>& result = findings.results[index];
        nlohmann::ordered_json& asset = assets.emplace_back();
        asset["path"] = findings.paths[index];
        if (!result) {
            asset["error"] = result.error().message();
            continue;
        }
        asset["kind"] = (*result)->kind;
        for (const Description::Fact& fact : (*result)->facts) {
            std::visit([&](const auto& value) { asset[fact.first] = value; }, fact.second);
        }
    }
    nlohmann::ordered_json json;
    json["assets"] = std::move(assets);
    json["failures"] = findings.failures;
    json["bytes"] = findings.bytes;
    json["seconds"] = findings.seconds;
    json["tick_ms"] = {{"p50", findings.tick_at(0.5)},
                       {"p99", findings.tick_at(0.99)},
                       {"max", findings.tick_at(1)}};
    print_json(json);
}

void print_as_text(const Findings& findings) {
    for (const Result<Asset<Description>>& result : findings.results) {
        if (!result) std::printf("FAILED %s\n", printable(result.error().message()).c_str());
    }
    const std::size_t count = findings.paths.size();
    const double megabytes = static_cast<double>(findings.bytes) / 1e6;
    std::printf("%zu assets, %zu failed\n", count, findings.failures);
    std::printf("%.1f MB in %.3f s: %.0f MB/s, %.0f assets/s\n", megabytes, findings.seconds,
                megabytes / findings.seconds, static_cast<double>(count) / findings.seconds);
    std::printf("tick: p50 %.3f ms, p99 %.3f ms, max %.3f ms\n", findings.tick_at(0.5),
                findings.tick_at(0.99), findings.tick_at(1));
}

Result<Findings> examine(const CheckArguments& arguments, std::shared_ptr<ProfilerHook> profiler) {
    Runtime runtime({.workers = arguments.workers,
                     .worker_priority = WorkerPriority::normal,
                     .slow_step = Duration::zero(),
                     .profiler = std::move(profiler)});
    Assets assets(runtime, {.cache_bytes = 0});
    Result<Paths> paths = mount_and_list(runtime, assets, arguments.path);
    if (!paths) return fail(paths.error());
    return load_everything(runtime, assets, std::move(*paths));
}

Result<std::shared_ptr<TraceRecorder>> recorder_for(const std::string& path) {
    if (path.empty()) return nullptr;
    if (holds_something_else(path, detail::ChromeTrace::signature)) {
        return fail(ErrorCode::invalid_argument,
                    path + ": this is not a trace; delete it or name another file");
    }
    // Tried now, so that a wrong path does not waste a long check.
    if (const Result<AtomicFile> file = AtomicFile::create(path); !file) return fail(file.error());
    return std::make_shared<TraceRecorder>(TraceOptions{.memory_bytes = std::size_t{128} << 20});
}

}  // namespace

Exit check(const CheckArguments& arguments) {
    const Result<std::shared_ptr<TraceRecorder>> recorder = recorder_for(arguments.trace);
    if (!recorder) return report(recorder.error());
    const Result<Findings> findings = examine(arguments, *recorder);
    if (!findings) return report(findings.error());
    if (arguments.json) {
        print_as_json(*findings);
    } else {
        print_as_text(*findings);
    }
    if (const TraceRecorder* trace = recorder->get()) {
        if (const Result<> written = trace->write(arguments.trace); !written) {
            return report(written.error());
        }
        if (trace->overflowed()) {
            std::fputs("hitchless: the trace holds only the end of this run\n", stderr);
        }
    }
    return findings->failures == 0 ? Exit::success : Exit::failure;
}

}  // namespace hitchless::command
