// Drawing only reads the game.
#pragma once

#include <cstdio>
#include <string>

#include "game.hpp"

namespace windward {

/// All of one frame, which is the four below in their order.
void draw(const Game& game);

void draw_world(const Game& game);
void draw_hud(const Game& game);
void draw_overlay(const Game& game);
void draw_screens(const Game& game);

/// A row of keys and what they do, in the middle of the screen's width.
void draw_hints(const Canvas& canvas, std::span<const Hint> hints, float y, float size);

/// Where the world's origin is on the screen, in whole pixels so that tiles meet exactly.
Vec2 world_origin(const Game& game);

/// `snprintf`, for short lines.
std::string format(const char* pattern, auto... values) {
    std::array<char, 96> line{};
    std::snprintf(line.data(), line.size(), pattern, values...);
    return line.data();
}

}  // namespace windward
