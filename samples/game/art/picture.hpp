#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry.hpp"

namespace windward {

/// A PNG file of rows of RGB or RGBA pixels.
std::string encode_png(const std::vector<std::uint8_t>& pixels, int width, int height);

enum class Channels : std::uint8_t { rgb = 3, rgba = 4 };

/// A PNG file whose pixels are `color_at(x, y)`.
std::string paint(int width, int height, Channels channels, const auto& color_at) {
    std::vector<std::uint8_t> pixels(static_cast<std::size_t>(width) *
                                     static_cast<std::size_t>(height) *
                                     static_cast<std::size_t>(channels));
    std::uint8_t* next = pixels.data();
    const auto put = [&](float value) {
        *next++ = static_cast<std::uint8_t>(saturate(value) * 255);
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Color color = color_at(x, y);
            put(color.red);
            put(color.green);
            put(color.blue);
            if (channels == Channels::rgba) put(color.alpha);
        }
    }
    return encode_png(pixels, width, height);
}

}  // namespace windward
