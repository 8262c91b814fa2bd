#pragma once

#include <array>
#include <vector>

#include "engine/texture.hpp"
#include "play/tuning.hpp"

namespace windward {

/// Each of these is in the order of the paths below it.
enum class Sprite : std::uint8_t {
    ship,
    sentry,
    warden,
    rotor,
    gate,
    pointer,
    orb,
    glow,
    map,
    cloud0,
    cloud1,
    cloud2,
    shadow0,
    shadow1,
    shadow2
};
inline constexpr std::array sprite_paths{"ship.png",    "sentry.png",  "warden.png", "rotor.png",
                                         "gate.png",    "pointer.png", "orb.png",    "glow.png",
                                         "map.png",     "cloud0.png",  "cloud1.png", "cloud2.png",
                                         "shadow0.png", "shadow1.png", "shadow2.png"};

enum class Effect : std::uint8_t { shot, hit, blast, chime };
inline constexpr std::array effect_paths{"shot.wav", "hit.wav", "blast.wav", "chime.wav"};

/// The assets that stay loaded. Their handles follow hot reload by themselves.
struct Content {
    const Texture& operator[](Sprite sprite) const {
        return *sprites[static_cast<std::size_t>(sprite)];
    }
    const hl::Asset<hl::Sound>& operator[](Effect effect) const {
        return effects[static_cast<std::size_t>(effect)];
    }

    std::vector<hl::Asset<Texture>> sprites;
    std::vector<hl::Asset<hl::Sound>> effects;
    hl::Load<Tuning> tuning;
};

}  // namespace windward
