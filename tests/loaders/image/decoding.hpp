#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <hitchless/loaders/image.hpp>

#include "support/results.hpp"

namespace hitchless::test {

/// Decodes from memory of the file's exact size, so that a sanitizer sees any read past it.
inline Result<Image> decode(std::string_view file, BufferAllocator& allocator = heap_allocator(),
                            ImageLimits limits = {}) {
    const std::vector<char> copy(file.begin(), file.end());
    return decode_image(std::as_bytes(std::span(copy)), allocator, limits);
}

inline std::string_view pixels_of(const Image& image) {
    return {reinterpret_cast<const char*>(image.pixels().data()), image.pixels().size()};
}

inline testing::AssertionResult decodes_to(std::string_view file, std::string_view pixels,
                                           int tolerance = 0) {
    const Result<Image> image = decode(file);
    if (!image) return succeeded(image);
    const std::string_view actual = pixels_of(*image);
    if (actual == pixels) return testing::AssertionSuccess();
    if (actual.size() != pixels.size()) {
        return testing::AssertionFailure() << "it is " << image->width() << "x" << image->height();
    }
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const int found = static_cast<unsigned char>(actual[i]);
        const int wanted = static_cast<unsigned char>(pixels[i]);
        if (std::abs(found - wanted) > tolerance) {
            return testing::AssertionFailure()
                   << "byte " << i << " is " << found << ", not " << wanted;
        }
    }
    return testing::AssertionSuccess();
}

/// Counts requests, fills memory with `fill`, and fails once `calls_left` runs out.
class WatchedAllocator final : public BufferAllocator {
public:
    Result<Buffer> allocate(std::size_t size) override {
        total += size;
        if (calls_left-- <= 0) return fail(ErrorCode::too_large, "the pool is empty");
        Result<Buffer> buffer = heap_allocator().allocate(size);
        if (buffer) std::fill_n(buffer->data(), size, fill);
        return buffer;
    }

    std::size_t total = 0;
    int calls_left = 1'000'000;
    std::byte fill{0};
};

}  // namespace hitchless::test
