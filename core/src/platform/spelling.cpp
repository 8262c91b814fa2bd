#include "platform/paths.hpp"

namespace hitchless::platform {

std::optional<std::string> respelled(const std::string& folder, std::string_view path) {
    std::string stored;
    for (std::string_view rest = path;; stored += '/') {
        const std::string_view part = rest.substr(0, rest.find('/'));
        const std::string name = stored_name_of((folder + '/').append(stored).append(part));
        stored += name.empty() ? part : name;
        if (part.size() == rest.size()) break;
        rest.remove_prefix(part.size() + 1);
    }
    if (stored == path) return std::nullopt;
    return stored;
}

}  // namespace hitchless::platform
