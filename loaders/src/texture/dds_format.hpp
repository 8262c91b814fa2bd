#pragma once

#include <array>
#include <cstdint>

#include "texture/reading.hpp"

namespace hitchless::detail::texture {

/// The fields of a DDS header that describe its pixels.
struct DdsPixelFields {
    std::uint32_t flags = 0;
    std::string_view code;  ///< Four characters, or a Direct3D 9 format's number.
    std::uint32_t bits = 0;
    std::array<std::uint32_t, 4> masks = {};  ///< Red, green, blue and alpha.

    bool has_code() const;
};

struct DdsFormat {
    TextureLayout layout;

    /// The bits of a pixel that `layout` calls alpha but the file leaves undefined.
    std::uint32_t unused_alpha = 0;
};

/// For the old header, which does not say whether colours are sRGB; `srgb` stands in.
Result<DdsFormat> legacy_dds_format(const DdsPixelFields& fields, bool srgb);

/// For the DX10 header.
Result<DdsFormat> dxgi_dds_format(std::uint32_t code);

}  // namespace hitchless::detail::texture
