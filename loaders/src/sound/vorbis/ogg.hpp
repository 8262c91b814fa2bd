#pragma once

#include <optional>
#include <vector>

#include "sound/recording.hpp"

namespace hitchless::detail::sound {

/// The pages of a file's Vorbis stream: all there, in order and true to their checksums.
struct OggStream {
    ByteSpan pages;  ///< From its first to its last. Those of other streams may lie between.
    std::uint32_t serial = 0;
};

Result<OggStream> find_vorbis_stream(ByteSpan file);

struct Packet {
    ByteSpan bytes;  ///< Valid until the reader is next used.

    /// On the last packet that ends in a page: the frames up to there, by the encoder's count.
    std::optional<std::uint64_t> granule;
    bool on_last_page = false;
};

/// Reads packets where they lie, and copies only those that span pages.
class PacketReader {
public:
    /// A place between two packets.
    struct Cursor {
        std::size_t page = 0;
        std::uint16_t segment = 0;
        std::uint16_t body_offset = 0;
    };

    explicit PacketReader(OggStream stream) noexcept : stream_(stream) {}

    /// Empty at the end.
    std::optional<Packet> next();

    Cursor cursor;

private:
    OggStream stream_;
    std::vector<std::byte> joined_;
};

}  // namespace hitchless::detail::sound
