#pragma once

#include <initializer_list>

#include "art/picture.hpp"

namespace windward {

/// How far a point is outside a shape, and negative inside.
inline float outside_ring(Vec2 point, float radius, float width) {
    return std::abs(length(point) - radius) - width / 2;
}

/// For a convex shape whose corners run clockwise on the screen.
inline float outside_polygon(Vec2 point, std::initializer_list<Vec2> corners) {
    float outside = -1e9F;
    for (Vec2 previous = *(corners.end() - 1); const Vec2 corner : corners) {
        const Vec2 edge = corner - previous;
        outside = std::max(outside, dot(point - corner, {edge.y, -edge.x}) / length(edge));
        previous = corner;
    }
    return outside;
}

/// Folds the plane so that a shape drawn along the x axis appears `count` times around the middle.
inline Vec2 around(Vec2 point, int count) {
    return polar(std::abs(std::remainder(angle_of(point), turn / real(count))), length(point));
}

/// One pixel of a sprite, built up in layers from the bottom.
class Layers {
public:
    void wash(Color top) {
        if (top.alpha <= 0) return;
        const float alpha = top.alpha + color_.alpha * (1 - top.alpha);
        color_ = mix(color_, top, top.alpha / alpha);
        color_.alpha = alpha;
    }

    void flat(float outside, Color color) { wash(color.faded(saturate(0.5F - outside))); }

    /// Metal with a bright rim, which throws a soft shadow on what lies below.
    void plate(float outside, Color color) {
        wash(rgb(0x0a0f1e).faded(0.55F * ease(outside, 3, -0.5F)));
        flat(outside,
             color.lit(0.86F + 0.14F * ease(outside, 0, -7) + 0.3F * ease(outside, -2, 0)));
    }

    void lamp(float outside, Color color) {
        wash(color.faded(0.5F * ease(outside, 7, -2)));
        flat(outside, mix(color, Color{}, ease(outside, 0, -4) * 0.8F));
    }

    Color color() const { return color_; }

private:
    Color color_{0, 0, 0, 0};
};

/// A PNG file from `draw(layers, point)`, where points count from the middle.
std::string paint_sprite(int width, int height, const auto& draw) {
    return paint(width, height, Channels::rgba, [&](int x, int y) {
        Layers layers;
        draw(layers, Vec2{real(2 * x + 1 - width), real(2 * y + 1 - height)} * 0.5F);
        return layers.color();
    });
}

}  // namespace windward
