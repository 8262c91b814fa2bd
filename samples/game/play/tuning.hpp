#pragma once

#include "engine/sdl.hpp"
#include "geometry.hpp"

namespace windward {

/// An asset type of the game's own: the numbers that the player may edit while it runs.
struct Tuning {
    static constexpr const char* path = "tuning.txt";

    /// The file as it is first written.
    static const char* const original;
    static Tuning defaults();

    /// On a worker. An error keeps the last good version in play.
    static hl::Result<Tuning> decode(hl::AssetFile& file);

    float speed = 0;
    float shots_per_second = 0;
    Color trail;
    Color bolts;
};

}  // namespace windward
