#include "engine/terrain.hpp"

#include <algorithm>

#include "engine/window.hpp"

namespace windward {
namespace {

/// Tiles are asked for this far beyond the screen, which is half a second's flight.
constexpr Vec2 reach = screen_middle + Vec2{320, 320};
static_assert(reach.x <= tile_side && reach.y <= tile_side, "Terrain::held_tiles counts on 3 by 3");

Cell cell_at(Vec2 place) {
    return {round_down(place.x / tile_side), round_down(place.y / tile_side)};
}

}  // namespace

void Terrain::look_at(hl::Assets& assets, Vec2 camera) {
    const Cell first = cell_at(camera - reach);
    const Cell last = cell_at(camera + reach);
    std::erase_if(tiles_, [&](const auto& tile) {
        const auto [column, row] = tile.first;
        return column < first.column || column > last.column || row < first.row || row > last.row;
    });
    for (Cell cell = first; cell.row <= last.row; ++cell.row) {
        for (cell.column = first.column; cell.column <= last.column; ++cell.column) {
            if (tiles_.contains(cell)) continue;
            const auto [column, row] = cell.wrapped();
            tiles_[cell] = assets.load<Tile>(tile_path(column, row));
        }
    }
}

bool Terrain::ready() const {
    return std::ranges::all_of(tiles_, [](const auto& tile) { return tile.second.done(); });
}

void Terrain::block_until_ready(hl::Runtime& runtime) const {
    for (const auto& [cell, load] : tiles_) {
        // A tile that fails is drawn from the map, as it is when streaming.
        [[maybe_unused]] const auto tile = runtime.wait(load);
    }
}

}  // namespace windward
