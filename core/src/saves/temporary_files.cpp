#include "saves/temporary_files.hpp"

#include <random>

namespace hitchless::detail {
namespace {

constexpr std::string_view prefix = ".hitchless-";
constexpr std::string_view suffix = ".tmp";

}  // namespace

std::string temporary_path_in(const std::string& folder) {
    std::random_device random;
    const std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(random);
    return (folder + '/').append(prefix).append(std::to_string(number)).append(suffix);
}

void remove_abandoned_temporaries(platform::FileSystem& files, const std::string& folder) {
    const Result<std::vector<std::string>> names = files.names_in(folder);
    if (!names) return;
    for (const std::string& name : *names) {
        if (name.starts_with(prefix) && name.ends_with(suffix)) {
            files.remove_if_unused((folder + '/').append(name));
        }
    }
}

}  // namespace hitchless::detail
