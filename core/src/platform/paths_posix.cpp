#include <algorithm>
#include <array>
#include <climits>

#include <unistd.h>

#include "platform/path_check.hpp"
#include "platform/paths.hpp"
#include "platform/posix_error.hpp"

namespace hitchless::platform {
namespace {

void append_parts(std::string& result, std::string_view path) {
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find('/'));
        if (!part.empty() && part != ".") result.append("/").append(part);
        path.remove_prefix(std::min(path.size(), part.size() + 1));
    }
}

}  // namespace

Result<std::string> absolute_path(std::string_view path) {
    if (const Result<> valid = check_path(path); !valid) return fail(valid.error());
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

}  // namespace hitchless::platform
