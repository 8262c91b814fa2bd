#include "sound/vorbis/headers.hpp"

#include <string>

namespace hitchless::detail::sound {
namespace {

// A few bytes can describe a codebook of millions of entries, which libvorbis would sort on the
// stack and expand on the heap.
constexpr std::uint64_t max_entries_in_use = 1 << 14;   // In one codebook.
constexpr std::uint64_t max_codebook_values = 1 << 22;  // In all of them.

/// Reads as Vorbis packs its fields, lowest bit first. Past the end it yields zero.
class BitReader {
public:
    explicit BitReader(ByteSpan bytes) {
        const ogg_packet packet = to_ogg_packet(bytes);
        oggpack_readinit(&buffer_, packet.packet, static_cast<int>(packet.bytes));
    }

    /// At most 24 bits.
    std::uint64_t read(std::uint64_t bits) {
        const long value = oggpack_read(&buffer_, static_cast<int>(bits));
        ran_out_ = ran_out_ || value < 0;
        return ran_out_ ? 0 : static_cast<std::uint64_t>(value);
    }

    void skip(std::uint64_t bits) {
        for (; bits > 0 && !ran_out_; bits -= std::min<std::uint64_t>(bits, 24)) {
            read(std::min<std::uint64_t>(bits, 24));
        }
    }

    bool ran_out() const { return ran_out_; }

private:
    oggpack_buffer buffer_{};
    bool ran_out_ = false;
};

/// Passes over a codebook's code lengths, and returns how many of its entries have one.
std::uint64_t skip_code_lengths(BitReader& reader, std::uint64_t entries) {
    constexpr std::uint64_t length_bits = 5;
    const bool ordered = reader.read(1) != 0;
    std::uint64_t used = 0;
    if (ordered) {
        reader.skip(length_bits);
        while (used < entries && !reader.ran_out()) {
            used += reader.read(static_cast<std::uint64_t>(std::bit_width(entries - used)));
        }
        return used;
    }
    const bool sparse = reader.read(1) != 0;
    for (std::uint64_t entry = 0; entry < entries && !reader.ran_out(); ++entry) {
        if (sparse && reader.read(1) == 0) continue;
        reader.skip(length_bits);
        ++used;
    }
    return used;
}

/// The largest number whose power `dimensions` is at most `entries`.
std::uint64_t lattice_side(std::uint64_t entries, std::uint64_t dimensions) {
    // The half keeps the root of an exact power from being rounded down.
    return static_cast<std::uint64_t>(
        std::pow(static_cast<double>(entries) + 0.5, 1 / static_cast<double>(dimensions)));
}

/// Walks the codebooks that begin the setup header, before libvorbis allocates for them.
Result<> check_codebooks(ByteSpan setup) {
    BitReader reader(setup);
    reader.skip(56);  // The packet's type, and "vorbis".
    std::uint64_t values = 0;
    for (std::uint64_t left = reader.read(8) + 1; left > 0; --left) {
        reader.skip(24);  // A signature.
        const std::uint64_t dimensions = reader.read(16);
        const std::uint64_t entries = reader.read(24);
        const std::uint64_t used = skip_code_lengths(reader, entries);
        if (reader.ran_out() || dimensions == 0) return invalid_vorbis("setup header");

        values += entries * dimensions;
        if (used > max_entries_in_use || values > max_codebook_values) {
            return fail(ErrorCode::too_large,
                        "the Vorbis codebooks are past the limit of " +
                            std::to_string(max_entries_in_use) + " entries each or " +
                            std::to_string(max_codebook_values) + " values in all");
        }
        const std::uint64_t table_kind = reader.read(4);
        if (table_kind == 0) continue;
        reader.skip(64);  // The lowest value, and the step between values.
        const std::uint64_t value_bits = reader.read(4) + 1;
        const std::uint64_t table_size =
            table_kind == 1 ? lattice_side(entries, dimensions) : entries * dimensions;
        reader.skip(1 + value_bits * table_size);
    }
    return {};
}

}  // namespace

VorbisHeaders::VorbisHeaders() noexcept {
    vorbis_info_init(&info_);
    vorbis_comment_init(&comments_);
}

VorbisHeaders::~VorbisHeaders() {
    vorbis_comment_clear(&comments_);
    vorbis_info_clear(&info_);
}

Result<> VorbisHeaders::read(PacketReader& packets) {
    constexpr const char* names[] = {"identification header", "comment header", "setup header"};
    for (std::size_t index = 0; index < std::size(names); ++index) {
        const std::optional<Packet> packet = packets.next();
        if (!packet) return truncated();
        const auto type = static_cast<char>(2 * index + 1);
        if (!as_text(packet->bytes).starts_with(type)) return invalid_vorbis(names[index]);
        if (index == 2) {
            if (Result<> checked = check_codebooks(packet->bytes); !checked) return checked;
        }
        ogg_packet header = to_ogg_packet(packet->bytes);
        header.b_o_s = index == 0 ? 1 : 0;
        if (vorbis_synthesis_headerin(&info_, &comments_, &header) != 0) {
            return invalid_vorbis(names[index]);
        }
    }
    return check_format(format());
}

Format VorbisHeaders::format() const noexcept {
    return {static_cast<std::size_t>(info_.channels), static_cast<std::uint32_t>(info_.rate)};
}

ogg_packet to_ogg_packet(ByteSpan bytes) noexcept {
    // libogg's bit reader counts in `int`, and only reads.
    constexpr std::size_t longest = std::numeric_limits<int>::max() / 8;
    ogg_packet packet{};
    packet.packet = reinterpret_cast<unsigned char*>(const_cast<std::byte*>(bytes.data()));
    packet.bytes = static_cast<long>(std::min(bytes.size(), longest));
    packet.granulepos = -1;
    return packet;
}

Failure invalid_vorbis(const char* part) {
    return fail(ErrorCode::corrupt, std::string("the Vorbis ") + part + " is invalid");
}

}  // namespace hitchless::detail::sound
