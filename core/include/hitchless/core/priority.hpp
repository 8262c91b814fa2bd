#pragma once

#include <cstddef>
#include <cstdint>

namespace hitchless {

/// The order in which queued work is served, on the workers and on the main thread. Work of one
/// priority goes first in, first out. Lower priorities still get a small share, so none starves.
enum class Priority : std::uint8_t { low, normal, high, urgent };

namespace detail {

constexpr std::size_t index_of(Priority priority) noexcept {
    return static_cast<std::size_t>(priority);
}

inline constexpr std::size_t priority_count = index_of(Priority::urgent) + 1;

}  // namespace detail
}  // namespace hitchless
