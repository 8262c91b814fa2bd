#pragma once

#include <cstdio>

namespace hitchless::platform {

bool is_terminal(std::FILE* stream) noexcept;

}  // namespace hitchless::platform
