#pragma once

#include <array>
#include <optional>
#include <span>

#include "engine/sdl.hpp"

namespace windward {

/// Plays mono sound of 22,050 Hz. Without an audio device it is silent.
class Mixer {
public:
    Mixer();
    Mixer(const Mixer&) = delete;
    Mixer& operator=(const Mixer&) = delete;
    ~Mixer();

    /// Cuts off the oldest sound if too many are playing.
    void play(hl::Asset<hl::Sound> sound);

    void loop(hl::Runtime& runtime, const hl::Music& music);

private:
    struct Voice {
        hl::Asset<hl::Sound> sound;
        std::span<const std::int16_t> left;
    };

    /// On the audio thread, which holds the device's lock meanwhile.
    void fill(std::span<std::int16_t> output);

    std::array<Voice, 16> voices_;
    std::size_t next_voice_ = 0;
    std::optional<hl::MusicStream> music_;
    SDL_AudioDeviceID device_ = 0;
};

}  // namespace windward
