#pragma once

#include <array>
#include <cstdint>

#include "geometry.hpp"

namespace windward {

constexpr Vec2 runway{1500, 1500};
constexpr std::array<Vec2, 5> route{
    {{3000, 1900}, {4900, 2500}, {7300, 2300}, {7000, 4500}, {4700, 4900}}};

struct Ship {
    Vec2 at = runway;
    Vec2 velocity;
    float heading = 0;
    float health = 1;
    float shield = 0;  ///< Seconds for which it cannot be hit again.
};

struct Warden {
    Vec2 at;
    float presence = 0;  ///< It is on the screen above 0, and can be hit at 1.
    float health = 1;
    float spin = 0;
    float charge = 0;  ///< The glow before an attack.
    std::int32_t volleys = 0;
};

struct Shot {
    Vec2 at;
    Vec2 velocity;
    float life = 0;  ///< Seconds. At 0 or less, its place is free.
};

/// All that a save holds beside the Warden's script. It is plain data, stored as its bytes.
struct Flight {
    /// Raise it with any change to this file's structs.
    static constexpr std::uint32_t newest_version = 1;

    std::uint32_t version = newest_version;
    std::uint32_t gates = 0;  ///< How many of `route` are passed.
    std::int32_t score = 0;
    float seconds = 0;
    Ship ship;
    Warden warden;
    std::array<Shot, 64> bolts;  ///< The player's.
    std::array<Shot, 256> orbs;  ///< The enemies'.
};

/// Sentries are not saved: they come back with their gate.
struct Sentry {
    Vec2 at;
    float health = 1;
};

}  // namespace windward
