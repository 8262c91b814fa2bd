#pragma once

#include <string>
#include <string_view>

/// Paths below some root, with `/` between folders. The root itself is "".
namespace hitchless::platform {

inline std::string join(const std::string& folder, const std::string& name) {
    return folder.empty() ? name : folder + '/' + name;
}

/// Whether `path` is `folder` or lies below it.
inline bool is_within(std::string_view path, std::string_view folder) noexcept {
    if (folder.empty()) return true;
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace hitchless::platform
