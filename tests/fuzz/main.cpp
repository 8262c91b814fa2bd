// usage: hitchless_fuzz --target=NAME CORPUS_FOLDER [libFuzzer's flags], or --list
#include <cstdint>
#include <filesystem>
#include <fstream>

#include "bytes/checksum.hpp"
#include "fuzz/target.hpp"

namespace {

hitchless::fuzz::Target chosen;

void write_seeds(const std::filesystem::path& corpus) {
    int number = 0;
    for (const std::string& seed : chosen.seeds()) {
        std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
    }
}

}  // namespace

// Stands in for core's at link time. A real checksum would keep every mutation from the parser.
std::uint64_t hitchless::detail::checksum(std::span<const std::byte> /*bytes*/,
                                          std::uint64_t /*seed*/) noexcept {
    return 0;
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    using namespace hitchless::fuzz;
    const std::vector<std::string> given(*arguments, *arguments + *count);
    for (const auto& targets : {asset_targets(), stored_targets(), reply_targets()}) {
        for (const Target& target : targets) {
            const std::string name(target.name);
            if (*count == 2 && given[1] == "--list") std::puts(name.c_str());
            if (*count > 2 && given[1] == "--target=" + name) chosen = target;
        }
    }
    if (*count == 2 && given[1] == "--list") std::exit(0);
    require(chosen.run != nullptr, "the first argument is --target=NAME, with a name from --list");
    if (std::filesystem::is_directory(given[2])) write_seeds(given[2]);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen.run({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
