#pragma once

#include <string_view>

#include "engine/texture.hpp"
#include "palette.hpp"

namespace windward {

struct Pose {
    float angle = 0;
    Color tint{};
};

namespace align {
constexpr float middle = 0.5F;
constexpr float right = 1;
}  // namespace align

struct TextStyle {
    float size = text_size::body;
    Color color = palette::paper;
    float align = 0;     ///< The share of the text that lies left of its place.
    float width = 1e9F;  ///< Letters past this are left out.
};

/// Draws in the screen's coordinates.
class Canvas {
public:
    Canvas(SDL_Renderer& renderer, hl::Asset<Typeface> typeface)
        : renderer_(&renderer), typeface_(std::move(typeface)) {}

    void clear() const;
    void fill(Box box, Color color) const;

    /// Multiplies the whole screen by `color`.
    void shade(Color color) const;

    /// A progress bar that is `part` full.
    void bar(Box box, float part, Color color) const;

    /// Covers `box` with `part` of the texture, which is measured from 0 to 1. Ignores alpha.
    void cover(Box box, const Texture& texture, Box part = {{0, 0}, {1, 1}}) const;

    void sprite(const Texture& texture, Vec2 middle, Pose pose = {}) const;

    /// Stretches a soft texture over a circle.
    void blob(const Texture& texture, Vec2 middle, float radius, Color color,
              SDL_BlendMode blending) const;

    /// `at` is on the top of the first line.
    void text(std::string_view text, Vec2 at, TextStyle style = {}) const;
    Vec2 measure(std::string_view text, float size) const;

private:
    SDL_Renderer* renderer_;
    hl::Asset<Typeface> typeface_;
};

}  // namespace windward
