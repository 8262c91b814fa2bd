#include "pack/unpack.hpp"

#include <string>

#include "bytes/checksum.hpp"
#include "image/decoding.hpp"
#include "pack/codecs.hpp"

namespace hitchless::detail::pack {

Result<> check_limits(const Entry& entry, std::size_t max_bytes) {
    if (entry.file_size > max_bytes) {
        return fail(allocate_for_file(entry.file_size, max_bytes, heap_allocator()).error());
    }
    if (!entry.cooked) return {};
    return image::checked_extent(static_cast<std::uint32_t>(entry.cooked->width),
                                 static_cast<std::uint32_t>(entry.cooked->height), ImageLimits())
        .map([](image::Extent) {});
}

Result<> unpack_chunk(const Chunk& chunk, std::span<const std::byte> stored,
                      std::span<std::byte> content) {
    if (checksum(stored) != chunk.checksum) {
        return fail(ErrorCode::corrupt,
                    "the pack is damaged, or has changed since it was mounted: the chunk at byte " +
                        std::to_string(chunk.offset) + " fails its checksum");
    }
    if (chunk.method != Method::raw) return decompress(chunk.method, stored, content);
    if (stored.data() != content.data()) std::ranges::copy(stored, content.begin());
    return {};
}

}  // namespace hitchless::detail::pack
