#pragma once

#include <cstddef>
#include <cstdint>

#include "image/decoding.hpp"

namespace hitchless::detail::image {

enum class ColourType : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

/// What a PNG's chunks say. The spans point into the file.
struct Png {
    Extent extent;
    ColourType colour_type = ColourType::rgba;
    unsigned depth = 8;  ///< Bits in a sample.
    unsigned channels = 4;
    bool interlaced = false;
    bool apple = false;  ///< Xcode's CgBI variant: no zlib wrapper, blue first, premultiplied.
    Bytes palette;
    Bytes transparency;
    Bytes first_data;           ///< The contents of the first IDAT chunk that has any.
    Bytes data_chunks;          ///< The file from that chunk on.
    std::size_t data_size = 0;  ///< Of all IDAT chunks together.

    /// Bytes that `width` pixels take in the file, without the row's filter byte.
    std::size_t row_size(std::size_t width) const { return (width * channels * depth + 7) / 8; }
    /// How many bytes back a filter finds the pixel on the left.
    std::size_t pixel_size() const { return row_size(1); }
};

/// Walks the file up to IEND, and checks the CRC of each chunk that the pixels depend on.
Result<Png> read_chunks(Bytes file, ImageLimits limits);

/// Copies the `data_size` bytes of all IDAT chunks to `joined`.
void join_data(const Png& png, std::uint8_t* joined);

}  // namespace hitchless::detail::image
