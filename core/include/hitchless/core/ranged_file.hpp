#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/error.hpp>

namespace hitchless {

class Fetches;

struct FileRange {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    /// Stands for its bytes, so a copy that was kept under it serves any version of the file.
    std::uint64_t digest = 0;

    bool is_index = false;  ///< No other range is of any use without it.
};

/// A pack that is read in ranges from somewhere slow. It knows nothing of the format: the reader
/// says where the bytes are and whether they are right. For workers, several at once.
class RangedFile {
public:
    static constexpr std::size_t start_size = 64;

    /// Fails with `corrupt` unless the bytes are the expected ones. They last only for the call.
    using Reader = std::function<Result<>(std::span<const std::byte> bytes)>;

    virtual ~RangedFile() = default;

    /// Its size and its first `start_size` bytes, as they were when it was opened.
    virtual std::uint64_t size() const noexcept = 0;
    virtual std::span<const std::byte> start() const noexcept = 0;

    /// Gives `reader` a range that is not empty and lies within `size()`, and may give it another
    /// copy if it refuses one. Never fails with `not_found`, which would let an earlier mount
    /// answer.
    virtual Result<> read(const FileRange& range, BufferAllocator& allocator, Fetches& fetches,
                          const Reader& reader) = 0;
};

}  // namespace hitchless
