#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace hitchless::detail::image {

enum class Filter : std::uint8_t { none, sub, up, average, paeth };

/// The kernels run past both ends of a row, by at most this many bytes, and so need no edge cases.
inline constexpr std::size_t row_margin = 272;

/// Consecutive rows to unfilter.
struct Band {
    const std::uint8_t* source;  ///< Each row is a valid filter byte and `row_size` bytes.
    std::size_t rows;
    std::size_t row_size;
    std::size_t pixel_size;
    const std::uint8_t* above;  ///< The unfiltered row before the first.
    std::uint8_t* target;       ///< Has room for one row more than `rows`.
    std::size_t target_stride;  ///< Includes the margins.
};

/// The inner loops, compiled for one instruction set. Pixels have at most four bytes.
struct VectorKernels {
    /// The most rows that `unfilter_band` takes.
    std::size_t band_rows;

    /// Undoes any mix of filters, in a time that does not depend on the number of rows.
    void (*unfilter_band)(const Band& band);

    /// Undoes the Up filter of one row.
    void (*add_rows)(const std::uint8_t* source, const std::uint8_t* above, std::uint8_t* target,
                     std::size_t size);

    /// Turns 8-bit grey, grey with alpha, or RGB into RGBA. A pixel whose RGBA bytes equal `key`
    /// becomes transparent. Returns how many pixels it did, which may leave up to three.
    std::size_t (*widen)(const std::uint8_t* source, std::size_t channels, const std::uint8_t* key,
                         std::uint8_t* target, std::size_t width);
};

/// The best that this processor runs, or nothing if it has no vector instructions.
std::optional<VectorKernels> vector_kernels();

}  // namespace hitchless::detail::image
