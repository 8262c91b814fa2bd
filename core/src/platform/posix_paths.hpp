#pragma once

#include <cstdlib>
#include <string>

namespace hitchless::platform {

/// Empty unless the environment variable holds an absolute path, as the XDG specification asks.
inline std::string folder_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? value : "";
}

}  // namespace hitchless::platform
