#include "image/png/unfilterer.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace hitchless::detail::image {
namespace {

int paeth(int left, int up, int corner) {
    const int from_left = std::abs(up - corner);
    const int from_up = std::abs(left - corner);
    const int from_corner = std::abs(left + up - 2 * corner);
    const int runner_up = from_up <= from_corner ? up : corner;
    return from_left <= std::min(from_up, from_corner) ? left : runner_up;
}

template <class Predictor>
void unfilter_first_row(const Band band, Predictor predict) {
    const auto restore = [&](std::size_t i, int left, int corner) {
        const int prediction = predict(left, band.above[i], corner);
        band.target[i] = static_cast<std::uint8_t>(band.source[1 + i] + prediction);
    };
    for (std::size_t i = 0; i < band.pixel_size; ++i) restore(i, 0, 0);
    for (std::size_t i = band.pixel_size; i < band.row_size; ++i) {
        restore(i, band.target[i - band.pixel_size], band.above[i - band.pixel_size]);
    }
}

}  // namespace

Result<Unfilterer> Unfilterer::create(const Png& png, Extent extent, const std::uint8_t* source,
                                      BufferAllocator& allocator) {
    const std::size_t row_size = png.row_size(extent.width);
    for (std::size_t y = 0; y < extent.height; ++y) {
        if (Filter{source[y * (row_size + 1)]} > Filter::paeth) {
            return corrupt("a row has an unknown filter");
        }
    }

    Unfilterer self;
    if (png.pixel_size() <= 4) self.kernels_ = vector_kernels();
    constexpr std::size_t line = Buffer::alignment;
    constexpr std::size_t margin = (row_margin + line - 1) / line * line;
    const std::size_t stride = margin + (row_size + line - 1) / line * line + margin;
    const std::size_t rows = std::min(self.kernels_ ? self.kernels_->band_rows : 1, extent.height);
    Result<Buffer> scratch = allocator.allocate((rows + 2) * stride);
    if (!scratch) return fail(scratch.error());
    self.scratch_ = std::move(*scratch);

    self.top_ = bytes_of(self.scratch_) + margin;
    std::memset(self.top_, 0, row_size);
    self.band_ = {source, 0, row_size, png.pixel_size(), self.top_, self.top_ + stride, stride};
    self.rows_left_ = extent.height;
    return self;
}

const std::uint8_t* Unfilterer::next_row() {
    if (returned_ == band_.rows) unfilter_more();
    return band_.target + returned_++ * band_.target_stride;
}

void Unfilterer::unfilter_more() {
    if (band_.rows > 0) band_.above = band_.target + (band_.rows - 1) * band_.target_stride;
    band_.source += band_.rows * (band_.row_size + 1);
    // The first two rows of scratch take turns, so that a band never overwrites the row above it.
    std::uint8_t* const second = top_ + band_.target_stride;
    band_.target = band_.above == second ? top_ : second;
    band_.rows = 1;

    const Filter filter{band_.source[0]};
    if (filter == Filter::none) {
        std::memcpy(band_.target, band_.source + 1, band_.row_size);
    } else if (kernels_ && filter == Filter::up) {
        kernels_->add_rows(band_.source + 1, band_.above, band_.target, band_.row_size);
    } else if (kernels_) {
        if (band_.above != top_) std::memcpy(top_, band_.above, band_.row_size);
        band_.above = top_;
        band_.target = second;
        band_.rows = std::min(kernels_->band_rows, rows_left_);
        kernels_->unfilter_band(band_);
    } else if (filter == Filter::sub) {
        unfilter_first_row(band_, [](int left, int, int) { return left; });
    } else if (filter == Filter::up) {
        unfilter_first_row(band_, [](int, int up, int) { return up; });
    } else if (filter == Filter::average) {
        unfilter_first_row(band_, [](int left, int up, int) { return (left + up) / 2; });
    } else {
        unfilter_first_row(band_,
                           [](int left, int up, int corner) { return paeth(left, up, corner); });
    }
    rows_left_ -= band_.rows;
    returned_ = 0;
}

}  // namespace hitchless::detail::image
