#pragma once

// Installed fonts, and the means to take them apart and put them together again.

#include <map>
#include <string>
#include <vector>

#include <hitchless/loaders/font.hpp>

#include "support/folders.hpp"
#include "support/results.hpp"

namespace hitchless::test {

/// TrueType, with the same kerning in `GPOS` and `kern`. From Debian's fonts-dejavu-core.
inline const std::string& dejavu() {
    static const std::string file = contents_of("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf");
    return file;
}

/// CFF. From Debian's fonts-cantarell.
inline const std::string& cantarell() {
    static const std::string file =
        contents_of("/usr/share/fonts/opentype/cantarell/Cantarell-Regular.otf");
    return file;
}

#define SKIP_WITHOUT_FONTS()                     \
    if (dejavu().empty() || cantarell().empty()) \
    GTEST_SKIP() << "needs Debian's fonts-dejavu-core and fonts-cantarell"

/// Bakes from memory of the file's exact size, so that a sanitizer sees any read past it.
inline Result<Font> bake(std::string_view file, const FontOptions& options = {}) {
    const std::vector<char> copy(file.begin(), file.end());
    return bake_font(std::as_bytes(std::span(copy)), options);
}

inline std::string coverage_of(const Font& font, const Glyph& glyph) {
    const TextureRegion atlas = font.atlas().region();
    std::string coverage;
    for (std::ptrdiff_t y = glyph.y; y < glyph.y + glyph.height; ++y) {
        const char* row = reinterpret_cast<const char*>(atlas.bytes.data()) + y * atlas.width;
        coverage.append(row + glyph.x, row + glyph.x + glyph.width);
    }
    return coverage;
}

inline std::uint32_t number_at(std::string_view bytes, std::size_t offset, std::size_t size = 4) {
    std::uint32_t number = 0;
    for (std::size_t index = offset; index < offset + size; ++index) {
        number =
            number << 8 | (index < bytes.size() ? static_cast<std::uint8_t>(bytes[index]) : 0U);
    }
    return number;
}

inline std::string word(std::size_t value) {
    return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

inline std::uint32_t checksum_of(std::string_view bytes) {
    std::uint32_t sum = 0;
    for (std::size_t offset = 0; offset < bytes.size(); offset += 4)
        sum += number_at(bytes, offset);
    return sum;
}

using FontTables = std::map<std::string, std::string>;

inline FontTables tables_of(const std::string& file) {
    FontTables tables;
    for (std::size_t record = 12; record < 12 + 16 * number_at(file, 4, 2); record += 16) {
        tables[file.substr(record, 4)] =
            file.substr(number_at(file, record + 8), number_at(file, record + 12));
    }
    return tables;
}

/// A font that is to start `start` bytes into its file.
inline std::string font_file(const FontTables& tables, std::size_t start = 0) {
    std::string directory =
        (tables.contains("CFF ") ? "OTTO" : word(0x1'0000)) + word(tables.size() << 16) + word(0);
    std::string data;
    for (const auto& [tag, table] : tables) {
        directory += tag + word(checksum_of(table)) +
                     word(start + 12 + 16 * tables.size() + data.size()) + word(table.size());
        data += table + std::string((4 - table.size() % 4) % 4, 0);
    }
    return directory + data;
}

}  // namespace hitchless::test
