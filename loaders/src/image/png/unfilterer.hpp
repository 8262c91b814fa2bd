#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "image/png/chunks.hpp"
#include "image/png/vector_kernels.hpp"

namespace hitchless::detail::image {

/// Undoes the filters of one run of rows, a band at a time, into scratch memory that stays in
/// cache.
class Unfilterer {
public:
    /// `source` holds the filtered rows of `extent`, with `row_margin` readable bytes on each side.
    /// A row there may be overwritten once `next_row` has returned it.
    static Result<Unfilterer> create(const Png& png, Extent extent, const std::uint8_t* source,
                                     BufferAllocator& allocator);

    /// The next row's samples, followed by a margin, and valid until the next call.
    const std::uint8_t* next_row();

private:
    Unfilterer() = default;

    void unfilter_more();

    std::optional<VectorKernels> kernels_;
    Buffer scratch_;
    std::uint8_t* top_ = nullptr;  ///< The first row of scratch.
    Band band_{};
    std::size_t rows_left_ = 0;  ///< After the band.
    std::size_t returned_ = 0;   ///< Rows of the band.
};

}  // namespace hitchless::detail::image
