#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace windward {

/// A full circle, in radians.
constexpr float turn = 2 * std::numbers::pi_v<float>;

struct Vec2 {
    float x = 0;
    float y = 0;

    constexpr Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
    constexpr Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
    constexpr Vec2 operator*(float factor) const { return {x * factor, y * factor}; }
    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
};

struct Box {
    Vec2 corner;
    Vec2 size;
};

/// From 0 to 1, with straight alpha.
struct Color {
    float red = 1;
    float green = 1;
    float blue = 1;
    float alpha = 1;

    constexpr Color faded(float factor) const { return {red, green, blue, alpha * factor}; }
    constexpr Color lit(float light) const {
        return {red * light, green * light, blue * light, alpha};
    }
};

constexpr float real(auto number) {
    return static_cast<float>(number);
}

inline int round_down(float value) {
    const int whole = static_cast<int>(value);
    return real(whole) > value ? whole - 1 : whole;
}

/// Like `%`, but never negative.
constexpr int wrap(int value, int period) {
    return (value % period + period) % period;
}

constexpr float saturate(float value) {
    return std::min(std::max(value, 0.0F), 1.0F);
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
constexpr float ease(float value, float from = 0, float to = 1) {
    const float part = saturate((value - from) * (1 / (to - from)));
    return part * part * (3 - 2 * part);
}

template <class T>
constexpr T mix(T from, T to, float part) {
    return from + (to - from) * part;
}

constexpr Color mix(Color from, Color to, float part) {
    return {mix(from.red, to.red, part), mix(from.green, to.green, part),
            mix(from.blue, to.blue, part), mix(from.alpha, to.alpha, part)};
}

/// One frame of a chase that closes the gap at `rate` a second, whatever the frame rate.
template <class T>
T approach(T from, T to, float rate, float seconds) {
    return mix(from, to, 1 - std::exp(-rate * seconds));
}

constexpr Color rgb(unsigned hex) {
    return {real(hex >> 16) / 255, real(hex >> 8 & 255) / 255, real(hex & 255) / 255};
}

constexpr float dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}
inline float length(Vec2 vector) {
    return std::sqrt(dot(vector, vector));
}
inline float distance(Vec2 a, Vec2 b) {
    return length(a - b);
}
inline float angle_of(Vec2 vector) {
    return std::atan2(vector.y, vector.x);
}

inline Vec2 polar(float angle, float radius = 1) {
    return {std::cos(angle) * radius, std::sin(angle) * radius};
}

}  // namespace windward
