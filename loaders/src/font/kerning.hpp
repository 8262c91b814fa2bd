#pragma once

#include <vector>

#include "font/directory.hpp"

namespace hitchless::detail::font {

/// A font's pair kerning, from `GPOS` or else from `kern`. Classes stay classes, since the pairs
/// that they stand for grow with the square of the number of glyphs.
class Kerning {
public:
    /// Copies what it needs.
    static Result<Kerning> read(KerningTables tables, BufferAllocator& allocator);

    /// In font units.
    int between(GlyphId left, GlyphId right) const noexcept;

    std::size_t memory_size() const noexcept;

private:
    using Lookup = std::vector<Table>;   ///< The first subtable that knows a pair decides.
    using Script = std::vector<Lookup>;  ///< Its lookups add up.

    struct Pair {
        std::uint32_t glyphs;
        int value;
    };

    Result<> read_gpos(Table gpos);
    Result<> read_kern(Table kern);

    Buffer gpos_;
    std::vector<Script> scripts_;  ///< The first that kerns a pair decides.
    std::vector<Pair> pairs_;      ///< Sorted. Those of the same glyphs add up.
};

}  // namespace hitchless::detail::font
