// Not through stb_image, which ignores the maximum value and overruns its buffer on 16-bit files.

#include <algorithm>
#include <optional>
#include <utility>

#include "image/decoding.hpp"

namespace hitchless::detail::image {
namespace {

bool is_space(std::uint8_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Skips spaces and comments, then reads a decimal number and the one space that ends it.
std::optional<std::uint32_t> read_number(ByteReader& reader) {
    std::uint8_t next = reader.byte();
    for (; is_space(next) || next == '#'; next = reader.byte()) {
        if (next == '#') reader.until('\n');
    }
    std::uint64_t value = 0;
    for (; next >= '0' && next <= '9'; next = reader.byte()) {
        value = std::min<std::uint64_t>(value * 10 + next - '0', UINT32_MAX);
    }
    if (next == '#') {
        reader.until('\n');
    } else if (!is_space(next)) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(value);
}

}  // namespace

bool looks_like_pnm(Bytes file) {
    ByteReader reader(file);
    reader.take(1);
    const std::uint8_t kind = reader.byte();
    return (kind == '5' || kind == '6') && is_space(reader.byte()) && read_number(reader);
}

Result<Image> decode_pnm(Bytes file, BufferAllocator& allocator, ImageLimits limits) {
    ByteReader reader(file);
    const std::size_t channels = reader.take(2)[1] == '6' ? 3 : 1;
    const auto width = read_number(reader);
    const auto height = read_number(reader);
    const std::uint32_t white = read_number(reader).value_or(0);
    if (reader.ran_out()) return truncated();
    if (!width || !height || white == 0 || white > UINT16_MAX) {
        return corrupt("the header is invalid");
    }
    const Result<Extent> extent = checked_extent(*width, *height, limits);
    if (!extent) return fail(extent.error());
    const std::size_t sample_size = white > 255 ? 2 : 1;
    const std::uint8_t* sample = reader.take(extent->area() * channels * sample_size).data();
    if (reader.ran_out()) return too_short_for(*extent);

    Result<Buffer> pixels = allocator.allocate(extent->size());
    if (!pixels) return fail(pixels.error());
    std::uint8_t* pixel = bytes_of(*pixels);
    for (std::size_t count = extent->area(); count > 0; --count, pixel += 4) {
        for (std::size_t i = 0; i < channels; ++i, sample += sample_size) {
            std::uint32_t value = sample_size == 2 ? sample[0] * 256U + sample[1] : sample[0];
            if (value > white) return corrupt("a sample is above the header's maximum");
            if (white != 255) value = (value * 255 + white / 2) / white;
            pixel[i] = static_cast<std::uint8_t>(value);
        }
        if (channels == 1) pixel[1] = pixel[2] = pixel[0];
        pixel[3] = 255;
    }
    return make_image(*extent, std::move(*pixels));
}

}  // namespace hitchless::detail::image
