#pragma once

#include <functional>
#include <string>
#include <vector>

namespace windward {

constexpr int samples_per_second = 22'050;

/// A file of the game's content, and how to make it. `make` may run on any thread.
struct Recipe {
    std::string path;
    std::function<std::string()> make;
};

/// The world's tiles, with `tile_pixels` on each side, and its map.
void add_islands(std::vector<Recipe>& recipes, int tile_pixels);

void add_sprites(std::vector<Recipe>& recipes);
void add_sounds(std::vector<Recipe>& recipes);

}  // namespace windward
