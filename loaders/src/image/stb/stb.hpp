#pragma once

// stb_image trusts its input and misreads some valid headers. So each format's decoder checks the
// whole file first, and hands stb the pixel data behind a header in the plainest form.

#include <cstdint>
#include <string>
#include <string_view>

#include "image/decoding.hpp"

namespace hitchless::detail::image {

/// Decodes the file that is `header` followed by `body`.
Result<Image> decode_with_stb(std::string_view header, Bytes body, Extent extent,
                              BufferAllocator& allocator);

inline void append_little_endian(std::string& header, std::size_t value, std::size_t size) {
    for (; size > 0; --size, value >>= 8) header += static_cast<char>(value & 0xFF);
}

}  // namespace hitchless::detail::image
