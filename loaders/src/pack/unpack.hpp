#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "pack/format.hpp"

/// From an entry's stored chunks to its file, wherever the chunks come from. Any thread.
namespace hitchless::detail::pack {

/// Applies the limits that loading the original file would meet: `max_bytes` to that file's size,
/// and those of images to the pixels.
Result<> check_limits(const Entry& entry, std::size_t max_bytes);

/// Checks `stored` and fills `content` from it. A raw chunk may be in its place already.
Result<> unpack_chunk(const Chunk& chunk, std::span<const std::byte> stored,
                      std::span<std::byte> content);

/// Of an entry that has passed `check_limits`. `fill(chunk, content)` makes each part.
template <class Fill>
Result<StoredFile> unpack(const Entry& entry, std::span<const Chunk> chunks,
                          BufferAllocator& allocator, Fill fill) {
    Result<Buffer> content = allocator.allocate(static_cast<std::size_t>(entry.content_size()));
    if (!content) return fail(content.error());
    std::span<std::byte> rest = content->bytes();
    for (const Chunk& chunk : chunks) {
        const std::span<std::byte> part = rest.first(std::min(rest.size(), chunk_size));
        if (const Result<> filled = fill(chunk, part); !filled) return fail(filled.error());
        rest = rest.subspan(part.size());
    }
    return StoredFile{std::move(*content), entry.cooked};
}

}  // namespace hitchless::detail::pack
