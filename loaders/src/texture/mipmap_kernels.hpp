#pragma once

#include <array>
#include <cstddef>

namespace hitchless::detail::texture {

/// Kernels work in whole vectors of up to this many floats.
inline constexpr std::size_t max_lanes = 16;

/// A row of pixels in linear light, as four planes: red, green, blue and alpha. The planes are
/// aligned, and hold finite values throughout.
struct LightRow {
    float* values = nullptr;
    std::size_t width = 0;

    /// The room after the pixels lets `shrink` read whole vectors.
    std::size_t plane_size() const { return (width / max_lanes + 3) * max_lanes; }
    std::size_t size() const { return 4 * plane_size(); }
};

/// The shares that pixels `2 * i`, `2 * i + 1` and `2 * i + 2` have in pixel `i` of the next level,
/// by the area that it covers. The first falls and the last rises by `slope` with each `i`.
struct Taps {
    std::array<float, 3> shares;
    float slope;
};

struct Encoding {
    bool srgb;
    bool weighted;  ///< The colours of a `LightRow` are multiplied by alpha.
};

struct MipmapKernels {
    void (*decode)(const std::byte* pixels, Encoding encoding, LightRow row);
    void (*encode)(LightRow row, Encoding encoding, std::byte* pixels);

    /// Adds three rows by their `shares`, and then neighbours by `taps`. Overwrites `rows[0]`.
    void (*shrink)(std::array<LightRow, 3> rows, std::array<float, 3> shares, Taps taps,
                   LightRow result);
};

/// The best that this processor runs.
MipmapKernels mipmap_kernels();

}  // namespace hitchless::detail::texture
