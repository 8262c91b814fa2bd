// HTTP beside the curl command, against one nginx on loopback. Each contender is a whole process,
// so both pay for starting up: this program runs itself with arguments for Hitchless's turn.

#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <hitchless/core.hpp>
#include <hitchless/net/http.hpp>

#include "net/support/nginx.hpp"
#include "support/harness.hpp"

namespace hl = hitchless;
using namespace std::chrono_literals;
using hl::test::Nginx;

namespace {

constexpr std::size_t big_size = std::size_t{1} << 30;
constexpr std::size_t small_size = 2000;
constexpr int small_count = 5000;

using Command = std::vector<std::string>;

hl::HttpOptions local_options() {
    return {.ca_file = Nginx::ca_file(), .proxy = ""};
}

void download_as_contender(const std::string& url, const std::string& path, bool sync) {
    hl::Runtime runtime;
    const hl::Http http(runtime, local_options());
    const hl::Download download = http.download(url, path, {.sync = sync});
    for (; !download.done(); runtime.tick(0ms)) runtime.wait_for_work(16ms);
    if (!download.result()) bench::require(false, download.result().error().message());
}

void fetch_as_contender(const std::string& prefix) {
    hl::Runtime runtime;
    const hl::Http http(runtime, local_options());
    int arrived = 0;
    for (int index = 1; index <= small_count; ++index) {
        http.get(prefix + std::to_string(index)).then([&](hl::Result<hl::HttpResponse> response) {
            if (!response) bench::require(false, response.error().message());
            if (response->body.size() != small_size) bench::require(false, "a body is whole");
            ++arrived;
        });
    }
    // A game ticks now and then, rather than for each response.
    for (; arrived < small_count; runtime.tick(2ms)) std::this_thread::sleep_for(2ms);
}

/// Times commands, and remembers the CPU time and memory of each.
class Processes {
public:
    bench::Contender contender(
        std::string name, Command command, std::function<void()> then = [] {}) {
        usages_.push_back({name, {}, 0});
        return {std::move(name), [=, this, index = usages_.size() - 1] {
                    return 1e3 * bench::seconds_of([&] {
                               run(command, usages_[index]);
                               then();
                           });
                }};
    }

    void print() const {
        for (const Usage& usage : usages_) {
            std::printf("    %-50s %10.0f ms of CPU, %.1f MB at most\n", usage.name.c_str(),
                        bench::percentile(usage.cpu_ms, 0.5), usage.peak_mb);
        }
    }

private:
    struct Usage {
        std::string name;
        std::vector<double> cpu_ms;
        double peak_mb;
    };

    static void run(Command command, Usage& usage) {
        std::vector<char*> arguments;
        for (std::string& word : command) arguments.push_back(word.data());
        arguments.push_back(nullptr);
        posix_spawn_file_actions_t quiet;
        posix_spawn_file_actions_init(&quiet);
        posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
        pid_t child = 0;
        int status = posix_spawnp(&child, arguments[0], &quiet, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&quiet);
        rusage used{};
        if (status == 0) wait4(child, &status, 0, &used);
        bench::require(status == 0, usage.name + " succeeded");
        timeval cpu{};
        timeradd(&used.ru_utime, &used.ru_stime, &cpu);
        usage.cpu_ms.push_back(static_cast<double>(cpu.tv_sec * 1'000'000 + cpu.tv_usec) / 1e3);
        usage.peak_mb = std::max(usage.peak_mb, static_cast<double>(used.ru_maxrss) / 1024);
    }

    std::vector<Usage> usages_;
};

Command curl(const Command& arguments) {
    Command command = {"curl",     "--disable",     "--parallel", "--no-progress-meter",
                       "--fail",   "--fail-early",  "--noproxy",  "*",
                       "--cacert", Nginx::ca_file()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
}

void compare_downloads(const std::string& url, const std::string& title) {
    // Not the temporary folder, which is often in memory.
    const std::string path = "bench-http-" + std::to_string(std::random_device()());
    const auto sync_file = [&] {
        const int file = open(path.c_str(), O_WRONLY);
        bench::require(fsync(file) == 0 && close(file) == 0, "curl's file was synced");
    };
    Processes processes;
    std::vector<bench::Contender> contenders = {
        processes.contender("Hitchless, sync = false", {"/proc/self/exe", url, path, "unsynced"}),
        processes.contender("curl", curl({"--output", path, url})),
        processes.contender("Hitchless, which syncs by default",
                            {"/proc/self/exe", url, path, "sync"}),
        processes.contender("curl, then fsync", curl({"--output", path, url}), sync_file)};
    for (bench::Contender& contender : contenders) {
        contender.measure = [&, timed = contender.measure] {
            const double cost = timed();
            bench::require(std::filesystem::file_size(path) == big_size, "the file is whole");
            std::filesystem::remove(path);
            return cost;
        };
    }
    bench::heading("A 1 GiB download over " + title);
    const std::vector<double> costs = bench::compare(contenders, 5, "ms");
    processes.print();
    bench::at_least("speed beside curl, neither synced", costs[1] / costs[0], 1);
    bench::at_least("speed beside curl, both synced", costs[3] / costs[2], 1);
    std::printf("  synced, beside curl not synced: %.2f\n", costs[1] / costs[2]);
}

/// curl counts with the better of its own limit and Hitchless's.
void compare_requests(const std::string& prefix, const std::string& title, bool multiplexed) {
    const hl::HttpOptions defaults;
    const auto limit =
        std::to_string(multiplexed ? defaults.max_streams : defaults.max_connections);
    const auto curl_with = [&](const std::string& parallel) {
        return curl({multiplexed ? "--http2" : "--parallel-immediate", "--parallel-max", parallel,
                     prefix + "[1-" + std::to_string(small_count) + ']'});
    };
    Processes processes;
    bench::heading("5,000 requests for 2 kB over " + title);
    const std::vector<double> costs = bench::compare(
        {processes.contender("Hitchless, " + limit + " at once", {"/proc/self/exe", prefix}),
         processes.contender("curl, " + limit + " at once", curl_with(limit)),
         processes.contender("curl, 50 at once (its default)", curl_with("50"))},
        9, "ms");
    processes.print();
    bench::at_least("speed beside curl", std::min(costs[1], costs[2]) / costs[0], 1);
}

hl::Task<> keep_asking(hl::Http http, std::string url, int& answers) {
    while (true) {
        const hl::Result<hl::HttpResponse> response = co_await http.get(url);
        if (!response) bench::require(false, response.error().message());
        ++answers;
    }
}

void time_ticks(const std::string& url, const std::string& title) {
    constexpr unsigned in_flight = 1000;
    hl::HttpOptions options = local_options();
    options.max_connections = options.max_streams = in_flight;
    std::optional<hl::Runtime> runtime(std::in_place);
    int answers = 0;
    std::vector<double> ticks;
    std::vector<double> on_cpu;
    hl::Scope scope(*runtime);
    const hl::Http http(*runtime, options);
    for (unsigned task = 0; task < in_flight; ++task) scope.spawn(keep_asking(http, url, answers));
    for (auto next = bench::Clock::now(); ticks.size() < 600; next += 16667us) {
        std::this_thread::sleep_until(next);
        const double before = bench::thread_cpu_ms();
        ticks.push_back(1e3 * bench::seconds_of([&] { runtime->tick(16667us); }));
        on_cpu.push_back(bench::thread_cpu_ms() - before);
    }
    const double shutdown = 1e3 * bench::seconds_of([&] { runtime.reset(); });
    bench::heading("600 ticks at 60 Hz, while 1,000 tasks each keep a request out over " + title);
    std::printf("  %d answers. In ms: first tick %.2f, median %.2f, worst %.2f, shutdown %.1f\n",
                answers, ticks.front(), bench::percentile(ticks, 0.5), bench::percentile(ticks, 1),
                shutdown);
    bench::at_most("99th percentile tick on the CPU, ms", bench::percentile(on_cpu, 0.99), 2.25);
    bench::at_most("99th percentile tick by the clock, ms", bench::percentile(ticks, 0.99), 2.25);
}

void write_big_file(const std::string& path) {
    std::string piece(std::size_t{1} << 20, '\0');
    std::ranges::generate(piece, [random = std::minstd_rand()]() mutable {
        return static_cast<char>(random() >> 8);
    });
    std::ofstream file(path, std::ios::binary);
    for (std::size_t size = 0; size < big_size; size += piece.size()) file << piece;
    file.close();
    sync();
}

}  // namespace

int main(int count, char** words) {
    const Command arguments(words + 1, words + count);
    if (arguments.size() == 1) fetch_as_contender(arguments[0]);
    if (arguments.size() == 3)
        download_as_contender(arguments[0], arguments[1], arguments[2] == "sync");
    if (!arguments.empty()) return 0;

    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    Nginx nginx("access_log off; keepalive_requests 10000000; http2_max_concurrent_streams 1000;");
    nginx.write("small", std::string(small_size, 's'));
    using enum Nginx::Protocol;
    compare_requests(nginx.url("/small?", plain), "HTTP/1.1", false);
    compare_requests(nginx.url("/small?", tls), "HTTP/1.1 and TLS", false);
    compare_requests(nginx.url("/small?", http2), "HTTP/2 and TLS", true);
    write_big_file(nginx.root() + "/big");
    compare_downloads(nginx.url("/big", plain), "HTTP/1.1");
    compare_downloads(nginx.url("/big", tls), "HTTP/1.1 and TLS");
    // Last, since a child's peak memory starts from that of this process.
    time_ticks(nginx.url("/small", plain), "HTTP/1.1");
    time_ticks(nginx.url("/small", http2), "HTTP/2 and TLS");
}
