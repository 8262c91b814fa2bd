#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/error.hpp>
#include <hitchless/loaders/asset_file.hpp>

namespace hitchless {

/// A file exactly as it is stored, in the memory that it was read into. Move-only.
/// Any number of threads may read one at once.
class Bytes {
public:
    explicit Bytes(Buffer contents) noexcept : contents_(std::move(contents)) {}

    std::span<const std::byte> bytes() const noexcept { return contents_.bytes(); }
    const std::byte* data() const noexcept { return contents_.data(); }
    std::size_t size() const noexcept { return contents_.size(); }

    std::size_t memory_size() const noexcept { return contents_.memory_size(); }

    /// The worker stage that `Assets` uses.
    static Result<Bytes> decode(AssetFile& file) { return Bytes(file.take_bytes()); }

private:
    Buffer contents_;
};

}  // namespace hitchless
