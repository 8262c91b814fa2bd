#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

#include <unistd.h>

#include "platform/paths.hpp"
#include "platform/posix_error.hpp"

namespace hitchless::platform {
namespace {

/// Empty unless the variable holds an absolute path, as the XDG specification asks.
std::string folder_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? value : "";
}

void append_parts(std::string& result, std::string_view path) {
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find('/'));
        if (!part.empty() && part != ".") result.append("/").append(part);
        path.remove_prefix(std::min(path.size(), part.size() + 1));
    }
}

}  // namespace

Result<std::string> absolute_path(std::string_view path) {
    if (path.empty() || path.find('\0') != std::string_view::npos) {
        return fail(ErrorCode::invalid_argument, "a path cannot be empty or hold a NUL character");
    }
    std::string result;
    if (!path.starts_with('/')) {
        std::array<char, PATH_MAX> working{};
        if (getcwd(working.data(), working.size()) == nullptr) {
            return fail(ErrorCode::io,
                        fail_with_errno().value().about("the working folder").message());
        }
        append_parts(result, working.data());
    }
    append_parts(result, path);
    return result.empty() ? "/" : result;
}

std::string_view parent_of(std::string_view path) noexcept {
    const std::size_t slash = path.rfind('/');
    if (slash == std::string_view::npos || path == "/") return {};
    return path.substr(0, std::max<std::size_t>(slash, 1));
}

Result<std::string> user_data_folder() {
    if (std::string data = folder_in("XDG_DATA_HOME"); !data.empty()) return data;
    if (const std::string home = folder_in("HOME"); !home.empty()) return home + "/.local/share";
    return fail(ErrorCode::io,
                "this user has no data folder: neither XDG_DATA_HOME nor HOME is an absolute path");
}

}  // namespace hitchless::platform
