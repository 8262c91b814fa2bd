#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/error.hpp>

namespace hitchless {

class AssetFile;

/// Valid UTF-8 with `\n` between lines, no byte order mark and no NUL, however the file was saved.
/// Move-only. Any number of threads may read one at once.
class Text {
public:
    /// Not followed by a NUL.
    std::string_view view() const noexcept { return characters_.text(); }

    std::size_t memory_size() const noexcept { return characters_.memory_size(); }

    /// The worker stage that `Assets` uses, and that a game's loader for a text format can reuse.
    static Result<Text> decode(AssetFile& file);

private:
    friend Result<Text> decode_text(Buffer file, BufferAllocator& allocator);
    explicit Text(Buffer characters) noexcept : characters_(std::move(characters)) {}

    Buffer characters_;
};

/// Reads UTF-8, which stays in the memory of `file`, or UTF-16 that has a byte order mark. Anything
/// else fails with `corrupt` and the line and column. Runs on the calling thread, which may be any.
Result<Text> decode_text(Buffer file, BufferAllocator& allocator = heap_allocator());

}  // namespace hitchless
