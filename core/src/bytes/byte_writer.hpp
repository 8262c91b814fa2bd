#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace hitchless::detail {

/// Appends the fields of a stored format to a vector. `ByteReader` reads them back.
template <class Allocator = std::allocator<std::byte>>
class ByteWriter {
public:
    explicit ByteWriter(std::vector<std::byte, Allocator>& bytes) noexcept : bytes_(bytes) {}

    void bytes(std::span<const std::byte> data) {
        bytes_.insert(bytes_.end(), data.begin(), data.end());
    }

    /// Little-endian, in `sizeof(Number)` bytes.
    template <std::unsigned_integral Number>
    void fixed(Number value) {
        for (std::size_t index = 0; index < sizeof value; ++index) {
            bytes_.push_back(static_cast<std::byte>(value >> (8 * index)));
        }
    }

    /// Unsigned LEB128: seven bits to a byte, lowest first.
    void varint(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<std::byte>(value | 0x80));
        bytes_.push_back(static_cast<std::byte>(value));
    }

    /// The size as a varint, then the bytes.
    void sized(std::span<const std::byte> data) {
        varint(data.size());
        bytes(data);
    }
    void text(std::string_view characters) { sized(std::as_bytes(std::span(characters))); }

private:
    std::vector<std::byte, Allocator>& bytes_;
};

}  // namespace hitchless::detail
