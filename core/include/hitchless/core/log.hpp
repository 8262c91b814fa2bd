#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace hitchless {

enum class LogLevel : std::uint8_t { warning, error };

/// Receives problems that have no caller to return to. Runs on the main thread; must not throw.
using LogHook = std::function<void(LogLevel level, std::string_view message)>;

}  // namespace hitchless
