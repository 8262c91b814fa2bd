#include "font/packing.hpp"

#include <algorithm>
#include <functional>

namespace hitchless::detail::font {
namespace {

/// Fills shelves from the top of a square, and returns the height that they take.
std::optional<int> shelve(const std::vector<Glyph*>& tallest_first, int padding, int side) {
    int x = side;
    int top = 0;
    int bottom = padding;
    for (Glyph* glyph : tallest_first) {
        if (x + glyph->width + padding > side) {
            x = padding;
            top = bottom;
            bottom += glyph->height + padding;
        }
        if (x + glyph->width + padding > side || bottom > side) return std::nullopt;
        glyph->x = x;
        glyph->y = top;
        x += glyph->width + padding;
    }
    return bottom;
}

}  // namespace

std::optional<AtlasSize> pack(std::vector<Glyph*> glyphs, int padding, int max_side) {
    std::erase_if(glyphs, [](const Glyph* glyph) { return glyph->width == 0; });
    std::ranges::sort(glyphs, std::greater(), &Glyph::height);
    for (int power = 16;; power *= 2) {
        const int side = std::min(power, max_side);
        if (const std::optional<int> height = shelve(glyphs, padding, side)) {
            return AtlasSize{side, std::clamp((*height + 3) / 4 * 4, 1, side)};
        }
        if (side == max_side) return std::nullopt;
    }
}

}  // namespace hitchless::detail::font
