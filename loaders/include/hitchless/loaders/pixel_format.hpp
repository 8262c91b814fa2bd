#pragma once

#include <cstdint>
#include <string_view>

namespace hitchless {

/// Channels are unsigned and normalised unless the name says otherwise. They are named in the order
/// of memory, and within a packed word from the lowest bit.
enum class PixelFormat : std::uint8_t {
    r8,
    r8_signed,
    rg8,
    rg8_signed,
    rgb8,
    bgr8,
    rgba8,
    rgba8_signed,
    bgra8,
    r16,
    rg16,
    rg16_signed,
    rgba16,
    rgba16_signed,
    r16_float,
    rg16_float,
    rgb16_float,
    rgba16_float,
    r32_float,
    rg32_float,
    rgb32_float,
    rgba32_float,
    b5g6r5,
    bgr5a1,
    bgra4,
    abgr4,
    rgb10a2,
    rg11b10_float,
    rgb9e5_float,
    bc1,
    bc1_opaque,
    bc2,
    bc3,
    bc4,
    bc4_signed,
    bc5,
    bc5_signed,
    bc6h,
    bc6h_signed,
    bc7,
    etc2_rgb8,
    etc2_rgb8a1,
    etc2_rgba8,
    eac_r11,
    eac_r11_signed,
    eac_rg11,
    eac_rg11_signed,
    astc_4x4,
    astc_5x4,
    astc_5x5,
    astc_6x5,
    astc_6x6,
    astc_8x5,
    astc_8x6,
    astc_8x8,
    astc_10x5,
    astc_10x6,
    astc_10x8,
    astc_10x10,
    astc_12x10,
    astc_12x12,
};

/// The unit that a format stores: one pixel, unless it is compressed.
struct PixelBlock {
    int width = 1;
    int height = 1;
    int bytes = 0;
};

// All of these are for any thread.

PixelBlock block_of(PixelFormat format) noexcept;

/// The enumerator's own name, such as "bc7".
std::string_view to_string(PixelFormat format) noexcept;

/// The `VkFormat`. `srgb` is ignored for a format that has no such variant.
std::uint32_t vulkan_format(PixelFormat format, bool srgb) noexcept;

/// The `DXGI_FORMAT`, or 0 if Direct3D has none.
std::uint32_t dxgi_format(PixelFormat format, bool srgb) noexcept;

}  // namespace hitchless
