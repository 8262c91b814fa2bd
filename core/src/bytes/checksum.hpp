#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace hitchless::detail {

/// XXH3, 64 bits: the same on every platform. It detects damage, not tampering. Pass one checksum
/// as the `seed` of the next to cover bytes that are not contiguous. Any thread.
std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed = 0) noexcept;

}  // namespace hitchless::detail
