#include <algorithm>
#include <cmath>
#include <utility>

#include <utf8.h>

#include <hitchless/loaders/asset_file.hpp>

#include "font/tables.hpp"

namespace hitchless {
namespace detail::font {

std::size_t Tables::slot_of(char32_t code_point) const noexcept {
    const auto found = std::ranges::lower_bound(characters, code_point, {}, &Character::code_point);
    return found != characters.end() && found->code_point == code_point ? found->slot : 0;
}

bool is_drawn(char32_t code_point) noexcept {
    return code_point >= 0x20 && (code_point < 0x7f || code_point >= 0xa0) && code_point != 0xfeff;
}

std::u32string code_points_of(std::string_view text) {
    std::u32string code_points;
    while (!text.empty()) {
        const std::string_view valid(text.begin(), utf8::find_invalid(text.begin(), text.end()));
        utf8::unchecked::utf8to32(valid.begin(), valid.end(), std::back_inserter(code_points));
        if (valid.size() == text.size()) break;
        code_points += U'\xfffd';
        text.remove_prefix(valid.size() + 1);
    }
    return code_points;
}

}  // namespace detail::font

float FontSize::scaled(int units) const noexcept {
    return static_cast<float>(units) * pixels_ / static_cast<float>(tables_->metrics.em);
}

float FontSize::ascent() const noexcept {
    return scaled(tables_->metrics.ascent);
}

float FontSize::descent() const noexcept {
    return scaled(tables_->metrics.descent);
}

float FontSize::line_height() const noexcept {
    return scaled(tables_->metrics.line_height);
}

const Glyph& FontSize::glyph(char32_t code_point) const noexcept {
    return glyphs_[tables_->slot_of(code_point)];
}

float FontSize::kerning(char32_t left, char32_t right) const noexcept {
    const std::size_t first = tables_->slot_of(left);
    const std::size_t second = tables_->slot_of(right);
    if (first == 0 || second == 0) return 0;
    return scaled(tables_->kerning.between(tables_->glyph_ids[first], tables_->glyph_ids[second]));
}

TextLayout FontSize::lay_out(std::string_view text) const {
    TextLayout layout{.glyphs = {}, .height = line_height()};
    float pen = 0;
    float baseline = ascent();
    char32_t previous = 0;
    for (const char32_t code_point : detail::font::code_points_of(text)) {
        if (code_point == U'\n') {
            pen = 0;
            previous = 0;
            baseline += line_height();
            layout.height += line_height();
        } else if (detail::font::is_drawn(code_point)) {
            const Glyph& next = glyph(code_point);
            pen += kerning(std::exchange(previous, code_point), code_point);
            if (next.width > 0) {
                layout.glyphs.push_back({next, pen + static_cast<float>(next.left),
                                         baseline + static_cast<float>(next.top)});
            }
            pen += next.advance;
            layout.width = std::max(layout.width, pen);
        }
    }
    return layout;
}

Font::Font(std::shared_ptr<const detail::font::Tables> tables, std::vector<FontSize> sizes,
           TextureData atlas) noexcept
    : tables_(std::move(tables)), sizes_(std::move(sizes)), atlas_(std::move(atlas)) {}

const FontSize& Font::at(float pixels) const noexcept {
    return *std::ranges::min_element(
        sizes_, {}, [&](const FontSize& size) { return std::abs(size.pixels() - pixels); });
}

bool Font::contains(char32_t code_point) const noexcept {
    return tables_->slot_of(code_point) != 0;
}

std::span<const CodePoints> Font::missing() const noexcept {
    return tables_->missing;
}

std::size_t Font::memory_size() const noexcept {
    return atlas_.memory_size() + tables_->kerning.memory_size() +
           std::span(tables_->characters).size_bytes() + missing().size_bytes() +
           tables_->glyph_ids.size() *
               (sizeof(detail::font::GlyphId) + sizes_.size() * sizeof(Glyph));
}

Result<Font> Font::decode(AssetFile& file, const FontOptions& options) {
    return bake_font(file.bytes(), options, file);
}

}  // namespace hitchless
