#pragma once

#include <optional>

#include "font/table.hpp"

// OpenType's pair adjustment subtables, in both formats: by glyph and by class.
namespace hitchless::detail::font {

/// Whether its arrays are all within the table. Takes time in proportion to `pair_set_count`.
bool is_sound_pair_table(Table pairs);
std::size_t pair_set_count(Table pairs);

/// The change to the advance of `left`, in font units. Empty if the subtable leaves the pair to
/// those after it.
std::optional<int> pair_adjustment(Table pairs, GlyphId left, GlyphId right) noexcept;

}  // namespace hitchless::detail::font
