#include <algorithm>
#include <cstring>
#include <utility>

#include "image/decoding.hpp"
#include "image/png/chunks.hpp"
#include "image/png/expander.hpp"
#include "image/png/inflate.hpp"
#include "image/png/unfilterer.hpp"

namespace hitchless::detail::image {
namespace {

/// A grid of the image's pixels that is stored as an image of its own.
struct Pass {
    std::size_t left, top, x_step, y_step;

    Extent extent_in(Extent image) const {
        return {(image.width + x_step - 1 - left) / x_step,
                (image.height + y_step - 1 - top) / y_step};
    }
};

constexpr Pass single_pass[] = {{0, 0, 1, 1}};
constexpr Pass adam7_passes[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                 {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

std::span<const Pass> passes_of(const Png& png) {
    if (png.interlaced) return adam7_passes;
    return single_pass;
}

std::size_t filtered_size(const Png& png, const Pass& pass) {
    const Extent extent = pass.extent_in(png.extent);
    return extent.width == 0 ? 0 : (1 + png.row_size(extent.width)) * extent.height;
}

Result<> decode_pass(const Png& png, const Pass& pass, const std::uint8_t* source,
                     std::uint8_t* pixels, BufferAllocator& allocator) {
    const Extent extent = pass.extent_in(png.extent);
    if (extent.area() == 0) return {};
    Result<Unfilterer> unfilterer = Unfilterer::create(png, extent, source, allocator);
    if (!unfilterer) return fail(unfilterer.error());
    const bool sparse = pass.x_step > 1;
    Result<Buffer> dense_row = sparse ? allocator.allocate(extent.row_size()) : Buffer();
    if (!dense_row) return fail(dense_row.error());

    const Expander expander(png);
    for (std::size_t y = 0; y < extent.height; ++y) {
        std::uint8_t* row = pixels + (pass.top + y * pass.y_step) * png.extent.row_size();
        std::uint8_t* expanded = sparse ? bytes_of(*dense_row) : row;
        if (!expander.expand(unfilterer->next_row(), extent.width, expanded)) {
            return outside_palette();
        }
        if (!sparse) continue;
        for (std::size_t x = 0; x < extent.width; ++x) {
            std::memcpy(row + (pass.left + x * pass.x_step) * 4, expanded + x * 4, 4);
        }
    }
    return {};
}

}  // namespace

Result<Image> decode_png(Bytes file, BufferAllocator& allocator, ImageLimits limits) {
    const Result<Png> png = read_chunks(file, limits);
    if (!png) return fail(png.error());
    std::size_t source_size = 0;
    for (const Pass& pass : passes_of(*png)) source_size += filtered_size(*png, pass);
    if (source_size / best_deflate_ratio > png->data_size) return too_short_for(png->extent);

    // Where it can, the image inflates into the end of its own buffer. The pixels then grow from
    // the start, and never catch up with a row that is still to be read.
    const bool in_place = !png->interlaced && png->pixel_size() <= Image::bytes_per_pixel;
    const std::size_t size = png->extent.size();
    const std::size_t padded_source_size = row_margin + source_size + row_margin;
    Result<Buffer> pixels =
        allocator.allocate(in_place ? std::max(size + row_margin, padded_source_size) : size);
    if (!pixels) return fail(pixels.error());
    Result<Buffer> scratch = in_place ? Buffer() : allocator.allocate(padded_source_size);
    if (!scratch) return fail(scratch.error());
    Buffer& holder = in_place ? *pixels : *scratch;
    std::uint8_t* source = bytes_of(holder) + holder.size() - row_margin - source_size;

    if (auto done = inflate_rows(*png, {source, source_size}, allocator); !done) {
        return fail(done.error());
    }
    for (const Pass& pass : passes_of(*png)) {
        if (auto done = decode_pass(*png, pass, source, bytes_of(*pixels), allocator); !done) {
            return fail(done.error());
        }
        source += filtered_size(*png, pass);
    }
    return make_image(png->extent, std::move(*pixels));
}

}  // namespace hitchless::detail::image
