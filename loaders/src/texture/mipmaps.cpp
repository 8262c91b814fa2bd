#include <algorithm>
#include <span>
#include <utility>

#include "texture/mipmap_kernels.hpp"
#include "texture/reading.hpp"

namespace hitchless::detail::texture {
namespace {

Taps taps_for(std::size_t count) {
    if (count == 1) return {{1, 0, 0}, 0};
    if (count % 2 == 0) return {{0.5F, 0.5F, 0}, 0};
    const std::size_t next_count = count / 2;
    const float step = 1 / static_cast<float>(count);
    const float whole = static_cast<float>(next_count) * step;
    return {{whole, whole, step}, step};
}

/// One level while it is made. Rows flow down through all levels as floats, so the source is read
/// once, the work stays in the cache, and no level inherits the rounding of another.
struct Stage {
    std::size_t height = 0;
    std::array<LightRow, 3> rows;  ///< Those that the next level's next row needs.
    std::byte* pixels = nullptr;

    /// Where row `y` goes. An odd height shares a row between two of the next level: it comes as
    /// the last of three, and then moves to the front.
    std::size_t slot(std::size_t y) const {
        if (y % 2 == 1) return 1;
        return height % 2 == 1 && y > 0 ? 2 : 0;
    }
    std::size_t last_slot() const { return height == 1 ? 0 : 1 + height % 2; }
};

void fill_levels(const Image& image, std::span<Stage> stages, Encoding encoding) {
    const MipmapKernels kernels = mipmap_kernels();
    for (int top_y = 0; top_y < image.height(); ++top_y) {
        auto y = static_cast<std::size_t>(top_y);
        kernels.decode(image.rows(top_y, 1).data(), encoding, stages[0].rows[stages[0].slot(y)]);

        for (std::size_t level = 1; level < stages.size(); ++level) {
            Stage& above = stages[level - 1];
            const std::size_t last = above.last_slot();
            if (above.slot(y) != last) break;
            y = (y - last) / 2;

            const Taps down = taps_for(above.height);
            const float shift = down.slope * static_cast<float>(y);
            const Stage& stage = stages[level];
            const LightRow row = stage.rows[stage.slot(y)];
            kernels.shrink({above.rows[0], above.rows[1], above.rows[last]},
                           {down.shares[0] - shift, down.shares[1], down.shares[2] + shift},
                           taps_for(above.rows[0].width), row);
            kernels.encode(row, encoding, stage.pixels + y * row.width * Image::bytes_per_pixel);
            if (last == 2) std::swap(above.rows[0], above.rows[2]);
        }
    }
}

/// The levels after the first, one after another.
Result<Buffer> smaller_levels(const Image& image, const TextureLayout& layout, Encoding encoding,
                              BufferAllocator& allocator) {
    if (layout.levels == 1) return Buffer();
    std::vector<Stage> stages;
    std::size_t pixel_bytes = 0;
    std::size_t floats = 0;
    for (int level = 0; level < layout.levels; ++level) {
        const LevelSize size = level_size(layout, level);
        const LightRow row{nullptr, static_cast<std::size_t>(size.width)};
        stages.push_back({static_cast<std::size_t>(size.height), {row, row, row}});
        if (level > 0) pixel_bytes += static_cast<std::size_t>(size.bytes());
        floats += 3 * row.size();
    }
    Result<Buffer> pixels = allocator.allocate(pixel_bytes);
    if (!pixels) return pixels;
    Result<Buffer> scratch = allocator.allocate(floats * sizeof(float));
    if (!scratch) return scratch;

    auto* next_float = reinterpret_cast<float*>(scratch->data());
    std::fill_n(next_float, floats, 0.0F);
    for (Stage& stage : stages) {
        for (LightRow& row : stage.rows) {
            row.values = std::exchange(next_float, next_float + row.size());
        }
    }
    std::byte* next_pixel = pixels->data();
    for (Stage& stage : std::span(stages).subspan(1)) {
        stage.pixels = next_pixel;
        next_pixel += stage.height * stage.rows[0].width * Image::bytes_per_pixel;
    }
    fill_levels(image, stages, encoding);
    return pixels;
}

}  // namespace
}  // namespace hitchless::detail::texture

namespace hitchless {

Result<TextureData> make_mipmaps(Image image, const TextureOptions& options,
                                 BufferAllocator& allocator) {
    using namespace detail::texture;
    if (image.pixels().empty()) return fail(ErrorCode::invalid_argument, "the image has no pixels");
    if (options.max_levels < 1) {
        return fail(ErrorCode::invalid_argument, "TextureOptions::max_levels must be at least 1");
    }
    TextureLayout layout{.srgb = options.srgb, .width = image.width(), .height = image.height()};
    layout.levels = std::min(full_level_count(layout), options.max_levels);
    Result<Buffer> smaller =
        smaller_levels(image, layout, {options.srgb, options.alpha_is_opacity}, allocator);
    if (!smaller) return fail(smaller.error());

    std::vector<TextureData::Level> levels{{image.pixels().data(), 0}};
    const std::byte* first = smaller->data();
    for (int level = 1; level < layout.levels; ++level) {
        levels.push_back({first, 0});
        first += level_size(layout, level).bytes();
    }
    return TextureData(std::move(layout), std::move(levels), std::move(*smaller), std::move(image));
}

}  // namespace hitchless
