#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/error.hpp>
#include <hitchless/loaders/texture_data.hpp>

namespace hitchless {

namespace detail::font {
struct Tables;
}

/// From `first` to `last`, both included.
struct CodePoints {
    char32_t first;
    char32_t last;

    bool operator==(const CodePoints&) const = default;
};

struct FontOptions {
    /// Of the em, in pixels, as in CSS. All sizes share one atlas.
    std::vector<float> sizes = {32};

    /// What to bake: Latin-1, dashes, quotes, the bullet, the ellipsis and the euro sign.
    std::vector<CodePoints> ranges = {{0x20, 0xff},     {0x2013, 0x2014}, {0x2018, 0x201e},
                                      {0x2022, 0x2022}, {0x2026, 0x2026}, {0x20ac, 0x20ac}};

    /// UTF-8 whose characters are baked as well, such as all of a game's dialogue.
    std::string text = {};

    int face = 0;               ///< Which font of a collection.
    int padding = 1;            ///< Empty pixels around each glyph.
    int max_atlas_side = 4096;  ///< The atlas grows to fit, up to this.
    bool hinted = false;        ///< Snaps heights to pixels, which sharpens small text.
    bool rgba = false;          ///< White with alpha, in place of one channel of coverage.
    bool verify_checksums = true;
};

/// All in pixels, with y downwards.
struct Glyph {
    int x = 0;  ///< The rectangle in the atlas. A space has an empty one.
    int y = 0;
    int width = 0;
    int height = 0;
    int left = 0;  ///< From the pen, on the baseline, to the rectangle's top left corner.
    int top = 0;
    float advance = 0;

    bool operator==(const Glyph&) const = default;
};

/// Where to draw the top left corner of a glyph's rectangle.
struct PlacedGlyph {
    Glyph glyph;
    float x;
    float y;
};

/// Measured from the top left corner of the first line.
struct TextLayout {
    std::vector<PlacedGlyph> glyphs;  ///< Those that have pixels.
    float width = 0;
    float height = 0;
};

/// A font at one size. Valid as long as its `Font`, and like it readable from any thread.
class FontSize {
public:
    /// For the library.
    FontSize(const detail::font::Tables& tables, float pixels, std::vector<Glyph> glyphs) noexcept
        : tables_(&tables), pixels_(pixels), glyphs_(std::move(glyphs)) {}

    float pixels() const noexcept { return pixels_; }
    float ascent() const noexcept;       ///< Above the baseline.
    float descent() const noexcept;      ///< Below the baseline, and positive.
    float line_height() const noexcept;  ///< From one baseline to the next.

    /// The font's sign for a missing character, if this one was not baked.
    const Glyph& glyph(char32_t code_point) const noexcept;

    /// What to add to the advance of `left` when `right` follows.
    float kerning(char32_t left, char32_t right) const noexcept;

    /// Places UTF-8 from left to right, with kerning and a new line at each `\n`.
    TextLayout lay_out(std::string_view text) const;

private:
    float scaled(int units) const noexcept;

    const detail::font::Tables* tables_;
    float pixels_;
    std::vector<Glyph> glyphs_;
};

/// Glyphs baked into an atlas. Move-only. Any number of threads may read one at once.
class Font {
public:
    /// For the library.
    Font(std::shared_ptr<const detail::font::Tables> tables, std::vector<FontSize> sizes,
         TextureData atlas) noexcept;

    const TextureData& atlas() const noexcept { return atlas_; }

    /// In the order of `FontOptions::sizes`.
    std::span<const FontSize> sizes() const noexcept { return sizes_; }

    /// The baked size that is nearest to `pixels`.
    const FontSize& at(float pixels) const noexcept;

    bool contains(char32_t code_point) const noexcept;

    /// What was asked for and is not in the font, in order.
    std::span<const CodePoints> missing() const noexcept;

    std::size_t memory_size() const noexcept;

    /// The worker stage that `Assets` uses, and that a game's own font loader can reuse.
    static Result<Font> decode(AssetFile& file, const FontOptions& options = {});

private:
    std::shared_ptr<const detail::font::Tables> tables_;
    std::vector<FontSize> sizes_;
    TextureData atlas_;
};

/// Bakes a TrueType or OpenType font or collection. Runs on the calling thread, which may be any.
/// Fails with `corrupt`, `unsupported`, `too_large` or `invalid_argument`.
Result<Font> bake_font(std::span<const std::byte> file, const FontOptions& options = {},
                       BufferAllocator& allocator = heap_allocator());

/// A type for each way to bake a file, named by any `Use`. It needs a `font_loader`.
template <class Use>
struct FontFor : Font {
    static void decode(AssetFile& file) = delete;
};

/// For `Assets::add_loader<T>`, where `T` is `Font` or a `FontFor`.
template <class T = Font>
auto font_loader(FontOptions options) {
    return [options = std::move(options)](AssetFile& file) -> Result<T> {
        Result<Font> font = Font::decode(file, options);
        if (!font) return fail(font.error());
        return T{std::move(*font)};
    };
}

/// The default characters at these sizes: `assets.load<FontAt<16, 32>>("ui.ttf")`.
template <int... Pixels>
struct FontAt : Font {
    static_assert(sizeof...(Pixels) > 0 && ((Pixels > 0) && ...),
                  "Name one or more sizes in pixels, as in FontAt<16, 32>.");

    static Result<FontAt> decode(AssetFile& file) {
        return font_loader<FontAt>({.sizes = {static_cast<float>(Pixels)...}})(file);
    }
};

}  // namespace hitchless
