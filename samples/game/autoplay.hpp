#pragma once

#include "game.hpp"

namespace windward {

/// Plays two sittings through the keys that a player has, and throws if the outcome is wrong.
/// It edits the tuning file and writes saves, so `host.options.home` should be a spare folder.
void autoplay(Host& host);

}  // namespace windward
