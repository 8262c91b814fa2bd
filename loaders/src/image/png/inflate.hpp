#pragma once

#include <cstdint>
#include <span>

#include "image/png/chunks.hpp"

namespace hitchless::detail::image {

/// Deflate's best: a 258-byte match in two bits.
inline constexpr std::size_t best_deflate_ratio = 1032;

/// Fills `rows` with the image's filtered rows. The chunks' CRCs have vouched for the data, so its
/// Adler-32 is not computed.
Result<> inflate_rows(const Png& png, std::span<std::uint8_t> rows, BufferAllocator& allocator);

}  // namespace hitchless::detail::image
