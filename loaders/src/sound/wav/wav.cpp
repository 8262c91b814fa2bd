#include "sound/wav/wav.hpp"

#include "bytes/byte_reader.hpp"

namespace hitchless::detail::sound {
namespace {

constexpr std::size_t chunk_header_size = 8;
constexpr std::uint32_t no_size = 0xFFFF'FFFF;

struct Chunks {
    std::optional<ByteSpan> format;
    std::optional<ByteSpan> data;
    std::optional<std::uint32_t> stated_frames;
};

/// A tool that writes to a pipe cannot go back to fill in a size. It leaves all ones, or a number
/// at or just under 2 GiB.
bool is_placeholder(std::uint64_t size) {
    return size == no_size || (size >= 0x7FFF'0000 && size <= 0x8000'0000);
}

bool starts_with_chunk(ByteSpan bytes) {
    const auto printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    ByteReader reader(bytes);
    const std::string_view name = as_text(reader.bytes(4));
    reader.bytes(reader.fixed<std::uint32_t>());
    return !reader.failed() && std::ranges::all_of(name, printable);
}

/// Once it has the format and the data, whatever follows may be anything.
Result<Chunks> find_chunks(ByteSpan file) {
    ByteReader reader(file);
    reader.bytes(4);
    const auto riff_size = reader.fixed<std::uint32_t>();
    const std::string_view kind = as_text(reader.bytes(4));
    if (reader.failed()) return truncated();
    if (kind != "WAVE") return fail(ErrorCode::unsupported, "a RIFF file that is not a WAV sound");

    Chunks chunks;
    std::optional<std::uint64_t> long_data_size;
    while (!reader.rest().empty()) {
        const std::string_view name = as_text(reader.bytes(4));
        std::uint64_t size = reader.fixed<std::uint32_t>();
        if (name == "data") {
            const std::size_t left = reader.rest().size();
            if (size == no_size) size = long_data_size.value_or(size);
            // A recorder that never finished leaves the sizes of an empty file.
            const bool unfinished =
                riff_size <= file.size() - left - chunk_header_size || is_placeholder(riff_size);
            if (size == 0 ? unfinished : size > left && is_placeholder(size)) size = left;
        }
        const ByteSpan body = reader.bytes(size);
        if (reader.failed()) break;

        if (name == "fmt " && !chunks.format) chunks.format = body;
        if (name == "data" && !chunks.data) chunks.data = body;
        if (name == "fact") chunks.stated_frames = ByteReader(body).fixed<std::uint32_t>();
        if (name == "ds64" && size >= 16) {
            long_data_size = ByteReader(body.subspan(8)).fixed<std::uint64_t>();
        }
        // An odd size is followed by a byte of padding, which some tools forget.
        if (size % 2 != 0 && !starts_with_chunk(reader.rest())) reader.bytes(1);
    }
    if (chunks.format && chunks.data) return chunks;
    if (reader.failed()) return truncated();
    return fail(ErrorCode::corrupt, chunks.format ? "the WAV file has no data chunk"
                                                  : "the WAV file has no format chunk");
}

Result<Wav> read_format(const Chunks& chunks) {
    Wav wav;
    ByteReader reader(*chunks.format);
    wav.encoding = WavEncoding{reader.fixed<std::uint16_t>()};
    wav.format.channels = reader.fixed<std::uint16_t>();
    wav.format.sample_rate = reader.fixed<std::uint32_t>();
    reader.bytes(4);  // Bytes per second, which tools often get wrong.
    wav.block_size = reader.fixed<std::uint16_t>();
    wav.sample_bits = reader.fixed<std::uint16_t>();
    if (reader.rest().size() >= 2) wav.extension = reader.rest().subspan(2);
    if (wav.encoding == WavEncoding::extensible) {
        reader.bytes(8);  // The extension's size, the bits in use and the speakers.
        wav.encoding = WavEncoding{reader.fixed<std::uint16_t>()};
    }
    if (reader.failed()) return fail(ErrorCode::corrupt, "the WAV format chunk is too short");
    wav.stated_frames = chunks.stated_frames;
    wav.data = *chunks.data;
    return check_format(wav.format).map([&] { return wav; });
}

Opened open_encoding(const Wav& wav) {
    const bool adpcm =
        wav.encoding == WavEncoding::ima_adpcm || wav.encoding == WavEncoding::microsoft_adpcm;
    return adpcm ? open_adpcm(wav) : open_pcm(wav);
}

}  // namespace

Opened open_wav(ByteSpan file) {
    return find_chunks(file).and_then(read_format).and_then(open_encoding);
}

Failure contradictory_format() {
    return fail(ErrorCode::corrupt, "the WAV block size does not fit the channels and sample size");
}

}  // namespace hitchless::detail::sound
