#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include <gtest/gtest.h>

#include "sources/range_reader.hpp"

namespace hitchless::test {

/// An archive in memory.
class TextReader final : public detail::RangeReader {
public:
    explicit TextReader(std::string bytes) : text(std::move(bytes)) {}

    std::uint64_t size() const noexcept override { return text.size(); }

    Result<> read(std::uint64_t offset, std::span<std::byte> destination) const override {
        if (offset > size() || destination.size() > size() - offset) {
            ADD_FAILURE() << "a read past the end";
            return fail(ErrorCode::io);
        }
        std::ranges::copy(std::as_bytes(std::span(text)).subspan(offset, destination.size()),
                          destination.begin());
        return on_read ? on_read(offset) : Result<>();
    }

    std::string text;
    std::function<Result<>(std::uint64_t offset)> on_read;
};

}  // namespace hitchless::test
