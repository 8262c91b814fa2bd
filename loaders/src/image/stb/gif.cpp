#include <array>
#include <optional>

#include "image/stb/stb.hpp"

namespace hitchless::detail::image {
namespace {

constexpr std::uint8_t extension_tag = 0x21;
constexpr std::uint8_t frame_tag = 0x2C;
constexpr std::uint8_t graphic_control_label = 0xF9;
constexpr unsigned max_codes = 4096;
/// LZW's best: a 12-bit code for 4,096 pixels.
constexpr std::size_t best_pixels_per_byte = 2731;

/// Skips a chain of length-prefixed blocks, and returns all of it.
Bytes take_blocks(ByteReader& reader) {
    const Bytes start = reader.rest();
    while (const std::uint8_t size = reader.byte()) reader.take(size);
    return start.first(start.size() - reader.rest().size());
}

/// Skips the palette that `flags` announces, and returns its number of colours.
unsigned skip_palette(ByteReader& reader, std::uint8_t flags) {
    const unsigned colours = (flags & 0x80) != 0 ? 2U << (flags & 7) : 0;
    reader.take(std::uint64_t{3} * colours);
    return colours;
}

struct Frame {
    explicit Frame(ByteReader& reader)
        : left(reader.little_endian(2)),
          top(reader.little_endian(2)),
          width(reader.little_endian(2)),
          height(reader.little_endian(2)),
          colours(skip_palette(reader, reader.byte())),
          index_bits(reader.byte()),
          blocks(take_blocks(reader)) {}

    std::uint32_t left, top, width, height, colours, index_bits;
    Bytes blocks;
    std::optional<unsigned> transparent_index;
};

class CodeReader {
public:
    explicit CodeReader(Bytes blocks) : reader_(blocks) {}

    std::optional<unsigned> next(unsigned size) {
        for (; held_ < size; held_ += 8, --left_in_block_) {
            if (left_in_block_ == 0) left_in_block_ = reader_.byte();
            if (left_in_block_ == 0) return std::nullopt;
            bits_ |= unsigned{reader_.byte()} << held_;
        }
        const unsigned code = bits_ & ((1U << size) - 1);
        bits_ >>= size;
        held_ -= size;
        return code;
    }

private:
    ByteReader reader_;
    unsigned left_in_block_ = 0;
    unsigned bits_ = 0;
    unsigned held_ = 0;
};

/// Follows the LZW codes by their lengths alone, since stb does not notice when they stop short.
Result<> check_codes(const Frame& frame) {
    if (frame.index_bits < 1 || frame.index_bits > 8) return corrupt("the code size is invalid");
    const unsigned clear = 1U << frame.index_bits;
    std::array<std::uint16_t, max_codes> lengths{};
    CodeReader codes(frame.blocks);
    unsigned code_size = frame.index_bits + 1;
    unsigned next_code = clear + 2;
    unsigned last_length = 0;
    for (std::size_t done = 0; done < std::size_t{frame.width} * frame.height;) {
        const unsigned code = codes.next(code_size).value_or(clear + 1);
        if (code == clear + 1) return corrupt("the image data ends before the last row");
        if (code == clear) {
            code_size = frame.index_bits + 1;
            next_code = clear + 2;
            last_length = 0;
            continue;
        }
        if (last_length > 0 && next_code < max_codes) {
            lengths[next_code++] = static_cast<std::uint16_t>(last_length + 1);
        }
        if (code >= next_code) return corrupt("the compressed data is damaged");
        if (code < clear && code >= frame.colours && code != frame.transparent_index) {
            return outside_palette();
        }
        if (next_code == 1U << code_size && next_code < max_codes) ++code_size;
        last_length = code < clear ? 1 : lengths[code];
        done += last_length;
    }
    return {};
}

/// Walks to the end of the file, so that one cut short in a later frame is noticed too.
Result<Frame> read_first_frame(ByteReader& reader) {
    std::optional<Frame> first;
    std::optional<unsigned> transparent_index;
    for (;;) {
        const std::uint8_t tag = reader.byte();
        if (tag == extension_tag) {
            const bool control = reader.byte() == graphic_control_label;
            const Bytes blocks = take_blocks(reader);
            if (!control || first || reader.ran_out()) continue;
            if (blocks[0] != 4) return corrupt("a graphic control block is invalid");
            transparent_index.reset();
            if ((blocks[1] & 1) != 0) transparent_index = blocks[4];
        } else if (tag == frame_tag) {
            const Frame frame(reader);
            if (!first) first = frame;
        } else {
            break;
        }
    }
    if (reader.ran_out()) return truncated();
    if (!first) return corrupt("there is no frame");
    first->transparent_index = transparent_index;
    return *first;
}

}  // namespace

Result<Image> decode_gif(Bytes file, BufferAllocator& allocator, ImageLimits limits) {
    ByteReader reader(file);
    reader.take(6);
    const std::uint32_t width = reader.little_endian(2);
    const std::uint32_t height = reader.little_endian(2);
    const std::uint8_t flags = reader.byte();
    reader.take(2);
    const Bytes body = reader.rest();
    const unsigned global_colours = skip_palette(reader, flags);
    Result<Frame> frame = read_first_frame(reader);
    if (!frame) return fail(frame.error());

    const Result<Extent> extent = checked_extent(width, height, limits);
    if (!extent) return fail(extent.error());
    if (extent->area() / best_pixels_per_byte > file.size()) return too_short_for(*extent);
    if (frame->width == 0 || frame->height == 0 || frame->left + frame->width > width ||
        frame->top + frame->height > height) {
        return corrupt("the first frame is empty or leaves the image");
    }
    if (frame->colours == 0) frame->colours = global_colours;
    if (frame->colours == 0) return corrupt("there is no palette");
    if (auto checked = check_codes(*frame); !checked) return fail(checked.error());

    // With background index 0, stb leaves what the frame does not cover transparent, as browsers
    // do.
    std::string header(as_text(file.first(11)));
    append_little_endian(header, 0, 2);
    return decode_with_stb(header, body, *extent, allocator);
}

}  // namespace hitchless::detail::image
