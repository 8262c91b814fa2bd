#include <cstdint>
#include <optional>

#include <hitchless/loaders.hpp>

#include "page.hpp"

namespace sound_page {

struct Mixer {
    void add(std::span<const std::int16_t> samples, int channels, int sample_rate);
};
struct Game {
    std::optional<hl::MusicStream> stream;
};

hl::Task<> intro(hl::Runtime& runtime, hl::Assets& assets, Mixer& mixer, Game& game) {
#include "sound/intro.part1.inc"
#include "sound/intro.part2.inc"
}

void audio_callback(Game& game, std::span<std::int16_t> output) {
#include "sound/intro.part3.inc"
}

}  // namespace sound_page
