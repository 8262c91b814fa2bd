// What including <hitchless/core.hpp> costs, with the compiler that built this program.
#include <sys/resource.h>

#include "support/harness.hpp"

namespace {

double processor_milliseconds_of_children() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

bench::Contender including(std::string name, const std::vector<std::string>& headers) {
    std::string command = "printf '";
    for (const std::string& header : headers) command += "#include <" + header + ">\\n";
    command += "' | " HITCHLESS_COMPILE_COMMAND " -std=c++20 -x c++ -c - -o /dev/null";
    return {std::move(name), [command] {
                const double before = processor_milliseconds_of_children();
                bench::require(std::system(command.c_str()) == 0, command);
                return processor_milliseconds_of_children() - before;
            }};
}

}  // namespace

int main() {
    bench::heading("Compile a file that only includes (processor time)");
    const std::vector<double> costs = bench::compare(
        {including("<hitchless/core.hpp>", {"hitchless/core.hpp"}),
         including("<asio.hpp>", {"asio.hpp"}),
         including("the standard headers in core's API, and tl::expected",
                   {"atomic", "chrono", "coroutine", "functional", "memory", "optional", "span",
                    "string", "tuple", "vector", "tl/expected.hpp"})},
        7, "ms");
    bench::at_least("times as fast as Asio", costs[1] / costs[0], 3);
    std::printf("  the most that those headers allow: %.2f\n", costs[1] / costs[2]);
}
