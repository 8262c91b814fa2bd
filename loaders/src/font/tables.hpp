#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <hitchless/loaders/font.hpp>

#include "font/kerning.hpp"

namespace hitchless::detail::font {

/// In font units.
struct LineMetrics {
    int em = 0;
    int ascent = 0;
    int descent = 0;
    int line_height = 0;
};

/// What all sizes of a baked font share. Glyphs are numbered by slot, and slot 0 is the sign for a
/// missing character.
struct Tables {
    struct Character {
        char32_t code_point;
        std::uint16_t slot;
    };

    std::size_t slot_of(char32_t code_point) const noexcept;

    std::vector<Character> characters;  ///< Sorted.
    std::vector<GlyphId> glyph_ids;     ///< By slot.
    std::vector<CodePoints> missing;
    LineMetrics metrics;
    Kerning kerning;
};

/// False for control characters and the byte order mark, which are neither baked nor drawn.
bool is_drawn(char32_t code_point) noexcept;

/// With U+FFFD for whatever is not UTF-8.
std::u32string code_points_of(std::string_view text);

}  // namespace hitchless::detail::font
