#pragma once

#include <map>

#include "engine/texture.hpp"
#include "world.hpp"

namespace windward {

/// A place in the endless grid that the world's tiles repeat over.
struct Cell {
    int column;
    int row;

    Vec2 corner() const { return Vec2{real(column), real(row)} * tile_side; }
    Cell wrapped() const { return {wrap(column, tiles_across), wrap(row, tiles_across)}; }

    bool operator<(const Cell& other) const {
        return std::pair(row, column) < std::pair(other.row, other.column);
    }
};

/// Keeps the tiles around the camera loaded. Holding a `Load` is all that it takes: dropping one
/// cancels the load or gives the memory back.
class Terrain {
public:
    /// The most tiles that are held, and that stay in the cache once dropped.
    static constexpr std::size_t held_tiles = 9;
    static constexpr std::size_t cached_tiles = 1;
    static constexpr std::size_t budget_tiles = held_tiles + cached_tiles;

    void look_at(hl::Assets& assets, Vec2 camera);

    /// Whether no tile is still loading.
    bool ready() const;

    /// What a game without streaming does: stops the frame until the tiles are there.
    void block_until_ready(hl::Runtime& runtime) const;

    const std::map<Cell, hl::Load<Tile>>& tiles() const { return tiles_; }

private:
    std::map<Cell, hl::Load<Tile>> tiles_;
};

}  // namespace windward
