#pragma once

#include <optional>

#include "sound/recording.hpp"

namespace hitchless::detail::sound {

enum class WavEncoding : std::uint16_t {
    pcm = 1,
    microsoft_adpcm = 2,
    floating_point = 3,
    a_law = 6,
    mu_law = 7,
    ima_adpcm = 0x11,
    extensible = 0xFFFE,
};

/// What a WAV file's chunks say.
struct Wav {
    Format format;  ///< Checked. Its frames are still to be counted.
    WavEncoding encoding = WavEncoding::pcm;
    std::size_t block_size = 0;
    std::size_t sample_bits = 0;
    ByteSpan extension;  ///< The part of the format chunk that is the encoding's own.
    std::optional<std::uint32_t> stated_frames;
    ByteSpan data;
};

/// For the encodings in which each sample stands alone.
Opened open_pcm(const Wav& wav);
Opened open_adpcm(const Wav& wav);

Failure contradictory_format();

}  // namespace hitchless::detail::sound
