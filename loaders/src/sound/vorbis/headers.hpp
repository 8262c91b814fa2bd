#pragma once

#include <vorbis/codec.h>

#include "sound/vorbis/ogg.hpp"

namespace hitchless::detail::sound {

/// A stream's three header packets, as libvorbis holds them. Making a decoder changes them, so
/// each needs its own.
class VorbisHeaders {
public:
    VorbisHeaders() noexcept;
    VorbisHeaders(const VorbisHeaders&) = delete;
    VorbisHeaders& operator=(const VorbisHeaders&) = delete;
    ~VorbisHeaders();

    /// Leaves `packets` at the first packet of audio.
    Result<> read(PacketReader& packets);

    /// With no frames.
    Format format() const noexcept;

    vorbis_info* info() noexcept { return &info_; }

private:
    vorbis_info info_{};
    vorbis_comment comments_{};
};

/// With no granule, so that libvorbis trims nothing.
ogg_packet to_ogg_packet(ByteSpan bytes) noexcept;

Failure invalid_vorbis(const char* part);

}  // namespace hitchless::detail::sound
