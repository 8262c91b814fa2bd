#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace windward {

struct Options {
    bool autoplay = false;
    bool quick = false;
    bool software = false;
    std::string name;
    std::string account;
    std::string nakama;
    std::string trace;
    std::string screenshot;

    std::filesystem::path home;   ///< For the player's files: saves, scores and tuning.
    std::filesystem::path cache;  ///< For what can be made again: art and sound.

    /// On each side of a tile's file.
    int tile_pixels() const { return quick ? 128 : 1024; }
};

extern const char* const usage;

/// Empty if the arguments make no sense.
std::optional<Options> parse_options(std::span<char*> arguments);

}  // namespace windward
