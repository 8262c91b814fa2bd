#pragma once

#include "font/table.hpp"

namespace hitchless::detail::font {

/// The tables that FreeType does not read for us. Empty where a font has none.
struct KerningTables {
    Table gpos;
    Table kern;
};

/// Checks the table directory of font `face`, and each table that a bake depends on.
Result<KerningTables> check_directory(Bytes bytes, int face, bool verify_checksums);

}  // namespace hitchless::detail::font
