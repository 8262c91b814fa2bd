#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/error.hpp>
#include <hitchless/loaders/image.hpp>
#include <hitchless/loaders/pixel_format.hpp>

namespace hitchless {

/// All that a graphics API needs to create a texture.
struct TextureLayout {
    PixelFormat format = PixelFormat::rgba8;
    bool srgb = false;
    int width = 1;
    int height = 1;
    int depth = 1;  ///< More than 1 in a volume.
    int levels = 1;
    int layers = 1;
    int faces = 1;  ///< 6 in a cube map: +X, -X, +Y, -Y, +Z, -Z.
    bool premultiplied = false;
    bool bottom_row_first = false;

    /// Where the sampler should take red, green, blue and alpha from: four of "rgba01".
    std::string swizzle = "rgba";

    bool operator==(const TextureLayout&) const = default;
};

/// Whole rows of one two-dimensional image of a texture. Sizes are in pixels.
struct TextureRegion {
    int level = 0;
    int layer = 0;
    int face = 0;
    int z = 0;  ///< The slice of a volume.
    int y = 0;
    int width = 0;
    int height = 0;
    std::size_t row_bytes = 0;  ///< Of a row of blocks. Rows have no padding.
    std::span<const std::byte> bytes = {};
};

struct TextureOptions {
    /// Whether colours are sRGB, for files that do not say: images, and DDS with the old header.
    bool srgb = true;

    /// Whether an image's fourth channel is opacity, which weights the colours in its mipmaps.
    bool alpha_is_opacity = true;

    /// An image gets at most this many levels. DDS and KTX2 keep those that they have.
    int max_levels = 32;

    ImageLimits limits = {};
};

/// Pixels that are ready for a GPU: a DDS or KTX2 file as it is, or an image with its mipmaps.
/// Move-only. Any number of threads may read one at once.
class TextureData {
public:
    /// The images of a level, by layer and then face, lie `stride` bytes apart.
    struct Level {
        const std::byte* first;
        std::size_t stride;
    };

    /// For the library. `levels` point into `bytes` or `image`.
    TextureData(TextureLayout layout, std::vector<Level> levels, Buffer bytes,
                std::optional<Image> image = {}) noexcept;

    const TextureLayout& layout() const noexcept { return layout_; }

    /// One whole image. An index outside the layout aborts.
    TextureRegion region(int level = 0, int layer = 0, int face = 0, int z = 0) const noexcept;

    class Bands;

    /// Every pixel once, level by level, in regions of at most `max_bytes` or else one row of
    /// blocks. It allocates nothing, and is valid while this texture is not moved or destroyed.
    Bands bands(std::size_t max_bytes = std::size_t{256} << 10) const noexcept;

    std::size_t memory_size() const noexcept;

    /// The worker stage that `Assets` uses. It takes DDS, KTX2 and all that `Image::decode` does.
    static Result<TextureData> decode(AssetFile& file, const TextureOptions& options = {});

private:
    TextureLayout layout_;
    std::vector<Level> levels_;
    Buffer bytes_;
    std::optional<Image> image_;
};

/// A range of `TextureRegion`, and its own iterator.
class TextureData::Bands {
public:
    struct End {};

    Bands(const TextureData& texture, std::size_t max_bytes) noexcept;

    Bands begin() const noexcept { return *this; }
    End end() const noexcept { return {}; }

    const TextureRegion& operator*() const noexcept { return band_; }
    Bands& operator++() noexcept;
    bool operator==(End /*end*/) const noexcept { return band_.bytes.empty(); }

private:
    void cut() noexcept;

    const TextureData* texture_;
    std::size_t max_bytes_;
    TextureRegion band_;
};

/// Loads channels that are numbers and not colours, as in normal maps and masks.
struct LinearTextureData : TextureData {
    static Result<LinearTextureData> decode(AssetFile& file);
};

/// `TextureData::decode` for a file that is already in memory. Runs on the calling thread, which
/// may be any. Fails with `corrupt`, `unsupported` or `too_large`.
Result<TextureData> decode_texture(Buffer file, const TextureOptions& options = {},
                                   BufferAllocator& allocator = heap_allocator());

/// Makes `image` level 0, without a copy, and adds levels down to 1x1. Runs on the calling thread,
/// which may be any.
Result<TextureData> make_mipmaps(Image image, const TextureOptions& options = {},
                                 BufferAllocator& allocator = heap_allocator());

}  // namespace hitchless
