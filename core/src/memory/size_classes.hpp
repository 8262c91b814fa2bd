#pragma once

#include <bit>
#include <cstddef>

/// Recycled memory comes in sizes 64, 128, 192 and 256, and then in four steps per doubling, so at
/// most a fifth of a larger block is wasted.
namespace hitchless::detail {

constexpr std::size_t size_class_of(std::size_t size) noexcept {
    const std::size_t last = size == 0 ? 0 : size - 1;
    if (last < 256) return last / 64;
    const auto step_bits = static_cast<std::size_t>(std::bit_width(last)) - 3;
    return (step_bits - 6) * 4 + (last >> step_bits);
}

constexpr std::size_t size_of_class(std::size_t size_class) noexcept {
    if (size_class < 4) return (size_class + 1) * 64;
    return (size_class % 4 + 5) << (size_class / 4 + 5);
}

static_assert(size_of_class(size_class_of(256)) == 256);
static_assert(size_of_class(size_class_of(257)) == 320);
static_assert(size_of_class(size_class_of(1 << 20)) == 1 << 20);

}  // namespace hitchless::detail
