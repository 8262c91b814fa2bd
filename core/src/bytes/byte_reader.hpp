#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace hitchless::detail {

/// Reads what `ByteWriter` wrote. A read that fails yields nothing or zero, as do all after it, so
/// a run of reads needs one check of `failed()`. Spans and text point into the input.
class ByteReader {
public:
    explicit ByteReader(std::span<const std::byte> input) noexcept : rest_(input) {}

    std::span<const std::byte> bytes(std::uint64_t count) noexcept {
        if (count > rest_.size()) {
            fail();
            return {};
        }
        const std::span<const std::byte> taken = rest_.first(static_cast<std::size_t>(count));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    template <std::unsigned_integral Number>
    Number fixed() noexcept {
        const std::span<const std::byte> taken = bytes(sizeof(Number));
        std::uint64_t value = 0;
        for (std::size_t index = 0; index < taken.size(); ++index) {
            value |= std::to_integer<std::uint64_t>(taken[index]) << (8 * index);
        }
        return static_cast<Number>(value);
    }

    /// Fails on a number that needs more than 64 bits.
    std::uint64_t varint() noexcept {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t next = fixed<std::uint8_t>();
            if (shift == 63 && next > 1) fail();
            if (failed_) return 0;
            value |= (next & 0x7f) << shift;
            if (next < 0x80) return value;
        }
    }

    std::span<const std::byte> sized() noexcept { return bytes(varint()); }

    std::string_view text() noexcept {
        const std::span<const std::byte> taken = sized();
        return {reinterpret_cast<const char*>(taken.data()), taken.size()};
    }

    /// For a field that was read but makes no sense.
    void fail() noexcept {
        failed_ = true;
        rest_ = {};
    }

    bool failed() const noexcept { return failed_; }
    std::span<const std::byte> rest() const noexcept { return rest_; }

private:
    std::span<const std::byte> rest_;
    bool failed_ = false;
};

}  // namespace hitchless::detail
