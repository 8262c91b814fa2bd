#pragma once

#include <cstdint>

#include "geometry.hpp"

namespace windward {

/// From -1 to 1, always the same for the same arguments.
inline float scatter(int x, int y, int seed) {
    auto bits = static_cast<std::uint32_t>(x) * 0x9e3779b1U +
                static_cast<std::uint32_t>(y) * 0x85ebca77U +
                static_cast<std::uint32_t>(seed) * 0xc2b2ae3dU;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13) * 0x297a2d39U;
    return real(static_cast<int>(bits >> 16)) / 32768 - 1;
}

/// Smooth hills of about -0.5 to 0.5, with `cells` of them across. It repeats at whole numbers.
inline float noise(Vec2 at, int cells, int seed) {
    const Vec2 point =
        Vec2{at.x - real(round_down(at.x)), at.y - real(round_down(at.y))} * real(cells);
    const int column = std::min(static_cast<int>(point.x), cells - 1);
    const int row = std::min(static_cast<int>(point.y), cells - 1);
    const auto slope_from = [&](int x, int y) {
        const Vec2 offset = point - Vec2{real(x), real(y)};
        if (x == cells) x = 0;
        if (y == cells) y = 0;
        return dot(offset, {scatter(x, y, seed), scatter(x, y, ~seed)});
    };
    const float across = ease(point.x - real(column));
    return mix(mix(slope_from(column, row), slope_from(column + 1, row), across),
               mix(slope_from(column, row + 1), slope_from(column + 1, row + 1), across),
               ease(point.y - real(row)));
}

/// Layers of `noise`, each twice as fine and half as high as the last.
inline float fractal(Vec2 at, int cells, int layers, int seed) {
    float sum = 0;
    for (int layer = 0; layer < layers; ++layer) {
        sum += noise(at + Vec2{0.137F, 0.291F} * real(layer), cells << layer, seed + layer) /
               real(1 << layer);
    }
    return sum;
}

}  // namespace windward
