#pragma once

#include <cstdio>
#include <string_view>

#include <hitchless/core/error.hpp>
#include <hitchless/core/log.hpp>

namespace hitchless::detail {

/// Where a message goes when there is no log hook to take it.
inline void log_to_standard_error(LogLevel level, std::string_view message) noexcept {
    std::fprintf(stderr, "hitchless: %s: %.*s\n", level == LogLevel::error ? "error" : "warning",
                 static_cast<int>(message.size()), message.data());
}

/// Never destroyed, so that it can be given out while the program exits.
inline const Error& lasting_error(ErrorCode code, const char* message) {
    return *new Error(code, message);
}

}  // namespace hitchless::detail
