#pragma once

// Writes DDS and KTX2 files, well-formed or not.

#include <array>
#include <cstring>
#include <string>
#include <vector>

#include <zstd.h>

#include <hitchless/loaders/texture_data.hpp>

#include "loaders/image/writers.hpp"

namespace hitchless::test {

inline Buffer buffer_of(std::string_view text) {
    Buffer buffer = heap_allocator().allocate(text.size()).value();
    if (!text.empty()) std::memcpy(buffer.data(), text.data(), text.size());
    return buffer;
}

inline std::string text_of(const TextureRegion& region) {
    return {reinterpret_cast<const char*>(region.bytes.data()), region.bytes.size()};
}

inline std::string words(std::initializer_list<std::size_t> values) {
    std::string text;
    for (const std::size_t value : values) text += little_endian(value, 4);
    return text;
}

/// Flags and pitch are left at zero unless a test sets them, as careless exporters leave them.
struct Dds {
    std::size_t width = 4;
    std::size_t height = 4;
    std::size_t depth = 0;
    std::size_t levels = 0;
    std::size_t flags = 0;
    std::size_t pixel_flags = 0x4;
    std::string code = std::string(4, '\0');
    std::size_t bits = 0;
    std::array<std::size_t, 4> masks = {};
    std::size_t caps = 0;
    std::string extension = {};

    std::string with(const std::string& pixels) const {
        return "DDS " + words({124, flags, height, width, 0, depth, levels}) + std::string(44, 0) +
               words({32, pixel_flags}) + code +
               words({bits, masks[0], masks[1], masks[2], masks[3], 0, caps, 0, 0, 0}) + extension +
               pixels;
    }
};

struct Ktx2 {
    std::size_t format = 37;
    std::size_t width = 1;
    std::size_t height = 1;
    std::size_t depth = 0;
    std::size_t layers = 0;
    std::size_t faces = 1;
    std::size_t scheme = 0;
    int model = 1;
    int flags = 0;
    std::vector<std::string> metadata = {};

    std::string compressed(const std::string& level) const {
        if (scheme == 3) return zlib_compressed(level);
        if (scheme != 2) return level;
        std::string frame(ZSTD_compressBound(level.size()), 0);
        frame.resize(ZSTD_compress(frame.data(), frame.size(), level.data(), level.size(), 1));
        return frame;
    }

    std::string with(const std::vector<std::string>& levels) const {
        const std::string descriptor =
            words({28, 0, 0x18'0002}) + bytes({model, 1, 1, flags}) + std::string(12, 0);
        std::string pairs;
        for (const std::string& pair : metadata) {
            pairs += words({pair.size()}) + pair + std::string((4 - pair.size() % 4) % 4, 0);
        }
        const std::size_t start = 80 + 24 * levels.size();
        std::string rest = descriptor + pairs;
        std::string index;
        for (std::size_t level = levels.size(); level-- > 0;) {
            const std::string stored = compressed(levels[level]);
            index.insert(
                0, words({start + rest.size(), 0, stored.size(), 0, levels[level].size(), 0}));
            rest += stored;
        }
        return "\xabKTX 20\xbb\r\n\x1a\n" +
               words({format, 1, width, height, depth, layers, faces, levels.size(), scheme, start,
                      descriptor.size(), start + descriptor.size(), pairs.size(), 0, 0, 0, 0}) +
               index + rest;
    }
};

}  // namespace hitchless::test
