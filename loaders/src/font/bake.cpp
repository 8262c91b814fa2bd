#include <algorithm>
#include <string>
#include <utility>

#include <utf8.h>

#include "font/face.hpp"
#include "font/packing.hpp"

namespace hitchless::detail::font {
namespace {

constexpr char32_t last_code_point = 0x10'ffff;
constexpr int largest_atlas_side = 32'768;

/// By size, and then by slot.
using Glyphs = std::vector<std::vector<Glyph>>;

Result<> check(const FontOptions& options) {
    const auto wrong = [](const std::string& rule) {
        return fail(ErrorCode::invalid_argument, "FontOptions::" + rule);
    };
    const auto is_size = [](float pixels) {
        return pixels >= 1 && pixels <= largest_atlas_side / 2.0F;
    };
    const auto is_range = [](CodePoints range) {
        return range.first <= range.last && range.last <= last_code_point;
    };
    if (options.sizes.empty() || !std::ranges::all_of(options.sizes, is_size)) {
        return wrong("sizes needs one or more, each from 1 to 16384");
    }
    if (!std::ranges::all_of(options.ranges, is_range)) {
        return wrong("ranges must each run upwards, to at most U+10FFFF");
    }
    if (const auto end = utf8::find_invalid(options.text.begin(), options.text.end());
        end != options.text.end()) {
        return wrong("text is not UTF-8 at byte " + std::to_string(end - options.text.begin()));
    }
    if (options.max_atlas_side < 1 || options.max_atlas_side > largest_atlas_side) {
        return wrong("max_atlas_side must be from 1 to 32768");
    }
    if (options.padding < 0 || options.padding > options.max_atlas_side) {
        return wrong("padding must be from 0 to max_atlas_side");
    }
    return {};
}

void map_characters(const Face& face, const FontOptions& options, Tables& tables) {
    std::vector<CodePoints> ranges = options.ranges;
    for (const char32_t point : code_points_of(options.text)) ranges.push_back({point, point});
    std::ranges::sort(ranges, {}, &CodePoints::first);

    std::vector<std::uint16_t> slots(0x1'0000);  // By glyph, which several characters may share.
    tables.glyph_ids = {0};
    char32_t point = 0;
    for (const CodePoints range : ranges) {
        for (point = std::max(point, range.first); point <= range.last; ++point) {
            if (!is_drawn(point)) continue;
            if (const GlyphId id = face.glyph_for(point); id != 0) {
                if (slots[id] == 0) {
                    slots[id] = static_cast<std::uint16_t>(tables.glyph_ids.size());
                    tables.glyph_ids.push_back(id);
                }
                tables.characters.push_back({point, slots[id]});
            } else if (!tables.missing.empty() && tables.missing.back().last + 1 == point) {
                tables.missing.back().last = point;
            } else {
                tables.missing.push_back({point, point});
            }
        }
    }
}

Failure does_not_fit(const Tables& tables, const FontOptions& options) {
    return fail(ErrorCode::too_large,
                std::to_string(tables.glyph_ids.size() * options.sizes.size()) +
                    " glyphs do not fit in FontOptions::max_atlas_side (" +
                    std::to_string(options.max_atlas_side) + ")");
}

/// Stops as soon as the glyphs' area is more than that of the largest atlas.
Result<Glyphs> measure(Face& face, const Tables& tables, const FontOptions& options) {
    Glyphs glyphs;
    std::int64_t room = std::int64_t{options.max_atlas_side} * options.max_atlas_side;
    for (const float pixels : options.sizes) {
        if (Result<> set = face.set_size(pixels); !set) return fail(set.error());
        glyphs.emplace_back().reserve(tables.glyph_ids.size());
        for (const GlyphId id : tables.glyph_ids) {
            const Result<Glyph> glyph = face.measure(id);
            if (!glyph) return fail(glyph.error());
            room -= std::int64_t{glyph->width} * glyph->height;
            if (room < 0) return does_not_fit(tables, options);
            glyphs.back().push_back(*glyph);
        }
    }
    return glyphs;
}

/// Turns the coverage in the first quarter of `pixels` into white with that alpha.
void widen_to_rgba(std::span<std::byte> pixels) {
    for (std::size_t index = pixels.size() / 4; index-- > 0;) {
        pixels[4 * index + 3] = pixels[index];
        std::fill_n(&pixels[4 * index], 3, std::byte{0xff});
    }
}

Result<TextureData> draw(Face& face, const Tables& tables, const FontOptions& options,
                         Glyphs& glyphs, BufferAllocator& allocator) {
    std::vector<Glyph*> all;
    for (std::vector<Glyph>& of_size : glyphs) {
        for (Glyph& glyph : of_size) all.push_back(&glyph);
    }
    const std::optional<AtlasSize> size =
        pack(std::move(all), options.padding, options.max_atlas_side);
    if (!size) return does_not_fit(tables, options);
    const std::uint64_t area = std::uint64_t(size->width) * std::uint64_t(size->height);
    Result<Buffer> atlas = allocate_for_file(options.rgba ? 4 * area : area, SIZE_MAX, allocator);
    if (!atlas) return fail(atlas.error());
    std::fill_n(atlas->data(), area, std::byte{0});

    for (std::size_t index = 0; index < glyphs.size(); ++index) {
        Result<> drawn = face.set_size(options.sizes[index]);
        for (std::size_t slot = 0; drawn && slot < tables.glyph_ids.size(); ++slot) {
            drawn =
                face.draw(tables.glyph_ids[slot], glyphs[index][slot], atlas->bytes(), size->width);
        }
        if (!drawn) return fail(drawn.error());
    }
    TextureLayout layout{.width = size->width, .height = size->height};
    if (options.rgba) {
        widen_to_rgba(atlas->bytes());
    } else {
        layout.format = PixelFormat::r8;
        layout.swizzle = "111r";
    }
    std::vector<TextureData::Level> levels{{atlas->data(), 0}};
    return TextureData(std::move(layout), std::move(levels), std::move(*atlas));
}

}  // namespace
}  // namespace hitchless::detail::font

namespace hitchless {

Result<Font> bake_font(std::span<const std::byte> file, const FontOptions& options,
                       BufferAllocator& allocator) {
    using namespace detail::font;
    const Bytes bytes(reinterpret_cast<const std::uint8_t*>(file.data()), file.size());
    Result<Kerning> kerning =
        check(options)
            .and_then(
                [&] { return check_directory(bytes, options.face, options.verify_checksums); })
            .and_then([&](KerningTables found) { return Kerning::read(found, allocator); });
    if (!kerning) return fail(kerning.error());
    Result<Face> face = Face::open(bytes, options.face, options.hinted);
    if (!face) return fail(face.error());

    auto tables = std::make_shared<Tables>();
    tables->kerning = std::move(*kerning);
    tables->metrics = face->metrics();
    map_characters(*face, options, *tables);
    Result<Glyphs> glyphs = measure(*face, *tables, options);
    if (!glyphs) return fail(glyphs.error());
    Result<TextureData> atlas = draw(*face, *tables, options, *glyphs, allocator);
    if (!atlas) return fail(atlas.error());

    std::vector<FontSize> sizes;
    sizes.reserve(glyphs->size());
    for (std::size_t index = 0; index < glyphs->size(); ++index) {
        sizes.emplace_back(*tables, options.sizes[index], std::move((*glyphs)[index]));
    }
    return Font(std::move(tables), std::move(sizes), std::move(*atlas));
}

}  // namespace hitchless
