#pragma once

#include "engine/sdl.hpp"
#include "geometry.hpp"

namespace windward {

struct Texture {
    Owned<SDL_Texture> handle;
    Vec2 size;
};

/// A piece of the world. As a type of its own, it has its own line in `Assets::usage`.
struct Tile : Texture {};

struct Typeface {
    hl::Font font;
    Texture atlas;
};

/// The sizes that a `Typeface` is baked at, in pixels.
namespace text_size {
constexpr float small = 13;
constexpr float body = 17;
constexpr float large = 26;
constexpr float title = 72;
}  // namespace text_size

/// Teaches `assets` the three types above. `renderer` must outlive them.
void add_texture_loaders(hl::Assets& assets, SDL_Renderer& renderer);

}  // namespace windward
