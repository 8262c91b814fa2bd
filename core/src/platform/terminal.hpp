#pragma once

#include <cstdio>

namespace hitchless::platform {

/// Whether `stream` shows escape sequences, which a Windows console is first asked to.
bool is_terminal(std::FILE* stream) noexcept;

}  // namespace hitchless::platform
