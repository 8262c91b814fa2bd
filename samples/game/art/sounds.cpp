// Synthesises the effects and the music, as WAV files.
#include <array>
#include <cstdint>

#include "art/art.hpp"
#include "noise.hpp"

namespace windward {
namespace {

/// 16-bit mono, from `wave(seconds)`.
std::string record(float seconds, float (*wave)(float)) {
    const int samples = round_down(seconds * samples_per_second);
    std::string file;
    const auto put = [&](int bytes, int value) {
        for (int byte = 0; byte < bytes; ++byte) file += static_cast<char>(value >> 8 * byte);
    };
    file += "RIFF";
    put(4, 36 + samples * 2);
    file += "WAVEfmt ";
    put(4, 16);
    put(2, 1);  // PCM
    put(2, 1);  // Channels
    put(4, samples_per_second);
    put(4, samples_per_second * 2);
    put(2, 2);
    put(2, 16);
    file += "data";
    put(4, samples * 2);
    for (int sample = 0; sample < samples; ++sample) {
        put(2,
            round_down(std::clamp(wave(real(sample) / samples_per_second), -1.0F, 1.0F) * 32'767));
    }
    return file;
}

float tone(float hertz, float time) {
    return std::sin(turn * hertz * time);
}

/// A plucked note, in semitones above the A of 220 Hz.
float pluck(int note, float time, float decay) {
    if (time < 0) return 0;
    const float hertz = 220 * std::exp2(real(note) / 12);
    return (tone(hertz, time) + 0.3F * tone(2 * hertz, time)) * ease(time, 0, 0.006F) *
           std::exp(-decay * time);
}

float shot_wave(float time) {
    return 0.1F * tone(1100 - 3000 * time, time) * std::exp(-36 * time);
}

float hit_wave(float time) {
    return 0.4F * tone(150 - 180 * time, time) * std::exp(-18 * time);
}

float blast_wave(float time) {
    return (fractal({time, 0.3F}, 160, 5, 1) + 0.3F * tone(55, time)) * std::exp(-6 * time);
}

float chime_wave(float time) {
    return 0.16F * (pluck(15, time, 6) + pluck(19, time - 0.07F, 6) + pluck(22, time - 0.14F, 6));
}

/// Four chords of two seconds each: a bass note under an arpeggio, with an echo.
float theme_wave(float time) {
    static constexpr std::array<std::array<int, 4>, 4> chords{
        {{0, 7, 12, 15}, {-4, 3, 8, 12}, {3, 7, 10, 15}, {-2, 5, 10, 14}}};
    static constexpr std::array<std::size_t, 8> pattern{0, 1, 2, 3, 2, 3, 1, 2};
    const auto voices = [](float at) {
        const auto beat = static_cast<std::size_t>(at * 4);
        const std::array<int, 4>& chord = chords[beat / 8 % 4];
        const float in_beat = std::fmod(at, 0.25F);
        const float in_bar = std::fmod(at, 2.0F);
        return pluck(chord[pattern[beat % 8]], in_beat, 7) * ease(in_beat, 0.25F, 0.22F) +
               pluck(chord[0] - 12, in_bar, 1) * ease(in_bar, 2, 1.9F);
    };
    return 0.07F * voices(time) + 0.025F * voices(time + 7.625F);
}

}  // namespace

void add_sounds(std::vector<Recipe>& recipes) {
    recipes.push_back({"shot.wav", [] { return record(0.15F, shot_wave); }});
    recipes.push_back({"hit.wav", [] { return record(0.3F, hit_wave); }});
    recipes.push_back({"blast.wav", [] { return record(1, blast_wave); }});
    recipes.push_back({"chime.wav", [] { return record(1, chime_wave); }});
    recipes.push_back({"theme.wav", [] { return record(8, theme_wave); }});
}

}  // namespace windward
