#pragma once

#include <memory>

#include <ft2build.h>
#include FT_FREETYPE_H

#include "font/tables.hpp"

namespace hitchless::detail::font {

/// One font, open in a FreeType library of its own, so that bakes share nothing.
class Face {
public:
    /// `file` must outlive the face.
    static Result<Face> open(Bytes file, int index, bool hinted);

    LineMetrics metrics() const;

    /// 0 if the font lacks it.
    GlyphId glyph_for(char32_t code_point) const;

    Result<> set_size(float pixels);

    /// All but the place in the atlas.
    Result<Glyph> measure(GlyphId id);

    /// Writes coverage to the rectangle of `glyph`, which `measure` gave at the same size.
    Result<> draw(GlyphId id, const Glyph& glyph, std::span<std::byte> atlas, int atlas_width);

private:
    struct Close {
        void operator()(FT_Library library) const { FT_Done_FreeType(library); }
    };

    std::unique_ptr<FT_LibraryRec_, Close> library_;
    FT_Face face_ = nullptr;  ///< Closes with the library.
    FT_Int32 load_flags_ = 0;
    float pixels_ = 0;
};

}  // namespace hitchless::detail::font
