#include "font/pair_table.hpp"

#include <bit>

namespace hitchless::detail::font {
namespace {

constexpr std::size_t range_size = 6;
constexpr std::size_t advance_field = 0x4;

/// The size of a value record that has these fields.
std::size_t size_of(std::size_t fields) {
    return 2 * static_cast<std::size_t>(std::popcount(fields));
}

std::size_t values_size(Table pairs) {
    return size_of(pairs.u16(4)) + size_of(pairs.u16(6));
}

int advance_in(Table values, std::size_t fields) {
    return (fields & advance_field) != 0 ? values.i16(size_of(fields & (advance_field - 1))) : 0;
}

/// In a counted, sorted array of records that start with a glyph or with a range of glyphs.
std::optional<std::size_t> search(Table array, std::size_t size, bool ranges, GlyphId glyph) {
    std::size_t low = 0;
    for (std::size_t high = array.u16(0); low < high;) {
        const std::size_t middle = (low + high) / 2;
        const std::size_t record = 2 + middle * size;
        if (glyph < array.u16(record)) {
            high = middle;
        } else if (glyph > array.u16(ranges ? record + 2 : record)) {
            low = middle + 1;
        } else {
            return record;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> coverage_index(Table coverage, GlyphId glyph) {
    const bool ranges = coverage.u16(0) == 2;
    const Table array = coverage.from(2);
    const std::optional<std::size_t> record = search(array, ranges ? range_size : 2, ranges, glyph);
    if (!record) return std::nullopt;
    return ranges ? array.u16(*record + 4) + glyph - array.u16(*record) : *record / 2 - 1;
}

/// Class definitions are optional, and without them every glyph is of class 0.
std::size_t class_of(Table pairs, std::size_t offset, GlyphId glyph) {
    if (pairs.u16(offset) == 0) return 0;
    const Table classes = pairs.follow(offset);
    if (classes.u16(0) == 1) {
        const std::size_t index = glyph - classes.u16(2);
        return index < classes.u16(4) ? classes.u16(6 + 2 * index) : 0;
    }
    const std::optional<std::size_t> record = search(classes.from(2), range_size, true, glyph);
    return record ? classes.u16(2 + *record + 4) : 0;
}

/// Both kinds of table have a list as format 1, counted at `list_offset`, and ranges as format 2.
bool is_sound_glyph_table(Table pairs, std::size_t offset, std::size_t list_offset) {
    const Table table = pairs.follow(offset);
    return pairs.u16(offset) == 0 || (table.u16(0) == 1 && table.holds_array(list_offset, 2)) ||
           (table.u16(0) == 2 && table.holds_array(2, range_size));
}

}  // namespace

std::size_t pair_set_count(Table pairs) {
    return pairs.u16(0) == 1 ? pairs.u16(8) : 0;
}

bool is_sound_pair_table(Table pairs) {
    if (!is_sound_glyph_table(pairs, 2, 2)) return false;
    if (pairs.u16(0) == 2) {
        return pairs.holds(16, std::uint64_t{pairs.u16(12)} * pairs.u16(14) * values_size(pairs)) &&
               is_sound_glyph_table(pairs, 8, 4) && is_sound_glyph_table(pairs, 10, 4);
    }
    for (std::size_t set = 0; set < pair_set_count(pairs); ++set) {
        const std::size_t offset = 10 + 2 * set;
        if (pairs.u16(offset) == 0) continue;
        if (!pairs.follow(offset).holds_array(0, 2 + values_size(pairs))) return false;
    }
    return pairs.u16(0) == 1 && pairs.holds_array(8, 2);
}

std::optional<int> pair_adjustment(Table pairs, GlyphId left, GlyphId right) noexcept {
    if (pairs.u16(2) == 0) return std::nullopt;
    const std::optional<std::size_t> index = coverage_index(pairs.follow(2), left);
    if (!index) return std::nullopt;

    if (pairs.u16(0) == 1) {
        if (*index >= pairs.u16(8) || pairs.u16(10 + 2 * *index) == 0) return std::nullopt;
        const Table set = pairs.follow(10 + 2 * *index);
        const std::optional<std::size_t> record = search(set, 2 + values_size(pairs), false, right);
        if (!record) return std::nullopt;
        return advance_in(set.from(*record + 2), pairs.u16(4));
    }
    const std::size_t row = class_of(pairs, 8, left);
    const std::size_t column = class_of(pairs, 10, right);
    if (row >= pairs.u16(12) || column >= pairs.u16(14)) return std::nullopt;
    return advance_in(pairs.from(16 + (row * pairs.u16(14) + column) * values_size(pairs)),
                      pairs.u16(4));
}

}  // namespace hitchless::detail::font
