#pragma once

#include <optional>
#include <vector>

#include <hitchless/loaders/font.hpp>

namespace hitchless::detail::font {

struct AtlasSize {
    int width;
    int height;
};

/// Gives each glyph a place, at least `padding` from the others and from the edges. Empty if they
/// do not fit in a square of `max_side`.
std::optional<AtlasSize> pack(std::vector<Glyph*> glyphs, int padding, int max_side);

}  // namespace hitchless::detail::font
