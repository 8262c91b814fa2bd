#pragma once

#include <string_view>

#include <hitchless/core/error.hpp>

namespace hitchless::platform {

/// The system would take a NUL for the end of the path, and so open another file.
inline Result<> check_for_nul(std::string_view path) {
    if (path.find('\0') == std::string_view::npos) return {};
    return fail(ErrorCode::invalid_argument, "a path cannot hold a NUL character");
}

inline Result<> check_path(std::string_view path) {
    if (path.empty()) return fail(ErrorCode::invalid_argument, "a path cannot be empty");
    return check_for_nul(path);
}

}  // namespace hitchless::platform
