#pragma once

#include "geometry.hpp"

namespace windward::palette {

constexpr Color night = rgb(0x081226);
constexpr Color panel = night.faded(0.88F);
constexpr Color paper = rgb(0xf4f7fb);
constexpr Color muted = rgb(0x9db0c9);
constexpr Color faint = paper.faded(0.14F);
constexpr Color ice = rgb(0x7fe3ff);
constexpr Color mint = rgb(0x5fe0a8);
constexpr Color gold = rgb(0xffcf5c);
constexpr Color ember = rgb(0xff7a33);
constexpr Color danger = rgb(0xff3d7f);

}  // namespace windward::palette
