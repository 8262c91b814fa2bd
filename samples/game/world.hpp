#pragma once

#include <cstddef>
#include <string>

namespace windward {

/// The world is a square of tiles whose opposite edges join. Its unit is one pixel of the screen.
constexpr int tile_side = 1024;
constexpr int tiles_across = 10;
constexpr int world_side = tile_side * tiles_across;

inline std::string tile_path(int column, int row) {
    return "world/" + std::to_string(column) + '-' + std::to_string(row) + ".png";
}

/// Of a decoded tile whose file has `pixels` on each side.
constexpr std::size_t tile_bytes(int pixels) {
    return std::size_t{4} * static_cast<std::size_t>(pixels) * static_cast<std::size_t>(pixels);
}

}  // namespace windward
