#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace hitchless::detail::image {

using Bytes = std::span<const std::uint8_t>;

inline std::string_view as_text(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Reads a file's fields in order. A read past the end yields nothing or zero and is remembered,
/// so that a run of reads needs one check.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : rest_(bytes) {}

    Bytes take(std::uint64_t count) {
        if (count > rest_.size()) {
            ran_out_ = true;
            return rest_ = {};
        }
        const Bytes taken = rest_.first(static_cast<std::size_t>(count));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    std::uint8_t byte() {
        const Bytes taken = take(1);
        return taken.empty() ? 0 : taken[0];
    }

    /// An unsigned number of at most four bytes.
    std::uint32_t big_endian(std::size_t size) {
        std::uint32_t value = 0;
        for (const std::uint8_t next : take(size)) value = value << 8 | next;
        return value;
    }

    std::uint32_t little_endian(std::size_t size) {
        const Bytes taken = take(size);
        std::uint32_t value = 0;
        for (std::size_t i = taken.size(); i-- > 0;) value = value << 8 | taken[i];
        return value;
    }

    /// The text before the next `delimiter`, which is consumed too.
    std::string_view until(char delimiter) {
        const Bytes text = take(std::min(as_text(rest_).find(delimiter), rest_.size()));
        take(1);
        return as_text(text);
    }

    Bytes rest() const { return rest_; }
    bool ran_out() const { return ran_out_; }

private:
    Bytes rest_;
    bool ran_out_ = false;
};

/// Sample `index` of a row that packs `bits` (1, 2, 4 or 8) to a sample, highest bits first.
inline unsigned packed_sample(const std::uint8_t* row, std::size_t index, unsigned bits) {
    const std::size_t position = index * bits;
    return (row[position / 8] >> (8 - bits - position % 8)) & ((1U << bits) - 1);
}

}  // namespace hitchless::detail::image
