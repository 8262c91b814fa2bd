#pragma once

#include <cstdint>

namespace hitchless {

/// The order in which queued work is served, on the workers and on the main thread. Work of one
/// priority goes first in, first out. Lower priorities still get a small share, so none starves.
enum class Priority : std::uint8_t { low, normal, high, urgent };

}  // namespace hitchless
