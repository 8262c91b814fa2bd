#include "pack/pack_source.hpp"

#include <algorithm>

#include "bytes/checksum.hpp"
#include "image/decoding.hpp"
#include "pack/codecs.hpp"

namespace hitchless::detail {
namespace {

/// Applies the limits that loading the original file would meet: `max_bytes` to that file's size,
/// and those of images to the pixels.
Result<Buffer> allocate_content(const pack::Entry& entry, std::size_t max_bytes,
                                BufferAllocator& allocator) {
    if (!entry.cooked || entry.file_size > max_bytes) {
        return allocate_for_file(entry.file_size, max_bytes, allocator);
    }
    return image::checked_extent(static_cast<std::uint32_t>(entry.cooked->width),
                                 static_cast<std::uint32_t>(entry.cooked->height), ImageLimits())
        .and_then([&](image::Extent extent) { return allocator.allocate(extent.size()); });
}

/// Room for any one of `chunks` that is compressed.
Result<Buffer> allocate_scratch(std::span<const pack::Chunk> chunks, BufferAllocator& allocator) {
    std::uint32_t largest = 0;
    for (const pack::Chunk& chunk : chunks) {
        if (chunk.method != pack::Method::raw) largest = std::max(largest, chunk.stored_size);
    }
    if (largest == 0) return Buffer();
    return allocator.allocate(largest);
}

}  // namespace

Result<> PackSource::open() {
    const std::uint64_t size = reader().size();
    const Result<pack::Header> header =
        read_range(0, std::min<std::uint64_t>(size, pack::header_size))
            .and_then(
                [&](const Buffer& start) { return pack::decode_header(start.bytes(), size); });
    if (!header) return fail(header.error());

    const Result<Buffer> bytes = read_range(header->index_offset, header->index_size);
    if (!bytes) return fail(bytes.error());
    Result<pack::Index> index = pack::decode_index(bytes->bytes(), *header, names);
    if (!index) return fail(index.error());
    index_ = std::move(*index);
    return {};
}

Result<StoredFile> PackSource::read_entry(std::size_t number, std::size_t max_bytes,
                                          BufferAllocator& allocator) {
    const pack::Entry& entry = index_.entries[number];
    Result<Buffer> content = allocate_content(entry, max_bytes, allocator);
    if (!content) return fail(content.error());
    const std::span<const pack::Chunk> chunks = index_.chunks_of(entry);
    Result<Buffer> scratch = allocate_scratch(chunks, allocator);
    if (!scratch) return fail(scratch.error());

    std::span<std::byte> rest = content->bytes();
    for (const pack::Chunk& chunk : chunks) {
        const std::span<std::byte> part = rest.first(std::min(rest.size(), pack::chunk_size));
        if (const Result<> read = read_chunk(chunk, part, scratch->bytes()); !read) {
            return fail(read.error());
        }
        rest = rest.subspan(part.size());
    }
    return StoredFile{std::move(*content), entry.cooked};
}

ListedFile PackSource::describe(std::size_t number) const {
    const pack::Entry& entry = index_.entries[number];
    ListedFile file{std::string(names[number]), entry.file_size, 0, entry.cooked};
    for (const pack::Chunk& chunk : index_.chunks_of(entry)) file.stored_size += chunk.stored_size;
    return file;
}

Result<Buffer> PackSource::read_range(std::uint64_t offset, std::uint64_t size) const {
    Result<Buffer> bytes = heap_allocator().allocate(static_cast<std::size_t>(size));
    if (!bytes) return bytes;
    return reader().read(offset, bytes->bytes()).map([&] { return std::move(*bytes); });
}

Result<> PackSource::read_chunk(const pack::Chunk& chunk, std::span<std::byte> content,
                                std::span<std::byte> scratch) const {
    const bool is_raw = chunk.method == pack::Method::raw;
    const std::span<std::byte> stored = is_raw ? content : scratch.first(chunk.stored_size);
    if (Result<> read = reader().read(chunk.offset, stored); !read) return read;
    if (checksum(stored) != chunk.checksum) {
        return fail(ErrorCode::corrupt,
                    "the pack is damaged, or has changed since it was mounted: the chunk at byte " +
                        std::to_string(chunk.offset) + " fails its checksum");
    }
    return is_raw ? Result<>() : pack::decompress(chunk.method, stored, content);
}

}  // namespace hitchless::detail
