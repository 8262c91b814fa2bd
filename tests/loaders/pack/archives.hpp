#pragma once

#include <algorithm>
#include <memory>
#include <random>
#include <string>

#include <gtest/gtest.h>

#include <hitchless/loaders/sources.hpp>

#include "support/results.hpp"

namespace hitchless::test {

/// Remembers the largest size that was asked for. For one thread.
class MeasuringAllocator final : public BufferAllocator {
public:
    Result<Buffer> allocate(std::size_t size) override {
        largest = std::max(largest, size);
        return heap_allocator().allocate(size);
    }

    std::size_t largest = 0;
};

inline std::shared_ptr<Source> opened(const std::string& path) {
    std::shared_ptr<Source> source = source_at(path);
    EXPECT_TRUE(succeeded(source->open()));
    return source;
}

inline Result<StoredFile> read(Source& source, const std::string& path,
                               BufferAllocator& allocator = heap_allocator()) {
    return source.read(path, std::size_t{1} << 31, allocator);
}

/// What is stored at `path`, or the message of its error.
inline std::string text_at(Source& source, const std::string& path) {
    const Result<StoredFile> file = read(source, path);
    return file ? std::string(file->bytes.text()) : file.error().message();
}

/// Bytes that do not compress, and are the same on every platform.
inline std::string noise(std::size_t size, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
}

inline std::string repeated(const std::string& text, std::size_t count) {
    std::string whole;
    while (count-- > 0) whole += text;
    return whole;
}

/// An image of one colour, whose pixels are `repeated(rgb + '\xFF', width * height)`.
inline std::string ppm_of(std::size_t width, std::size_t height, const std::string& rgb = "rgb") {
    return "P6 " + std::to_string(width) + " " + std::to_string(height) + " 255\n" +
           repeated(rgb, width * height);
}

}  // namespace hitchless::test
