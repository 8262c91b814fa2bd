#include "sources/zip_source.hpp"

#include <algorithm>
#include <tuple>

#include <libdeflate.h>

#include "paths.hpp"

namespace hitchless::detail {
namespace {

/// Each handle holds its own copy of the directory, so a long directory gets fewer.
std::size_t handle_limit(std::size_t entries) {
    return std::clamp<std::size_t>(250'000 / (entries + 1), 2, 64);
}

/// The entries that a load can name, sorted. Of those that share a path, the last one added counts.
std::vector<NamedZipEntry> reachable(std::vector<NamedZipEntry> entries) {
    for (auto& [name, entry] : entries) {
        const bool is_folder = name.ends_with('/') || name.ends_with('\\');
        name = is_folder ? "" : normalize_path(name).value_or("");
    }
    std::erase_if(entries, [](const NamedZipEntry& named) { return named.name.empty(); });
    std::ranges::sort(entries, [](const NamedZipEntry& left, const NamedZipEntry& right) {
        return std::tie(left.name, right.entry.index) < std::tie(right.name, left.entry.index);
    });
    return entries;
}

bool has_possible_sizes(const ZipEntry& entry, std::uint64_t zip_size) {
    constexpr std::uint64_t best_deflate_ratio = 1032;
    if (entry.stored_size > zip_size) return false;
    if (entry.method == ZipEntry::stored) return entry.size == entry.stored_size;
    if (entry.method != ZipEntry::deflated) return true;
    return entry.size / best_deflate_ratio <= entry.stored_size &&
           entry.stored_size / 2 <= entry.size + 65'536;
}

/// What can be refused from the directory alone.
Result<> check_claims(const ZipEntry& entry, std::uint64_t zip_size) {
    switch (entry.obstacle) {
        case ZipEntry::Obstacle::encrypted:
            return fail(ErrorCode::unsupported, "the entry is encrypted; zip it with no password");
        case ZipEntry::Obstacle::unknown_method:
            return fail(ErrorCode::unsupported, "compression method " +
                                                    std::to_string(entry.method) +
                                                    " is not supported; zip it with deflate");
        case ZipEntry::Obstacle::link:
            return fail(ErrorCode::unsupported,
                        "the entry is a symbolic link; zip the file that it points to");
        case ZipEntry::Obstacle::none: break;
    }
    if (has_possible_sizes(entry, zip_size)) return {};
    return fail(ErrorCode::corrupt,
                "the zip claims an impossible size for the entry: " + std::to_string(entry.size) +
                    " bytes, stored in " + std::to_string(entry.stored_size));
}

}  // namespace

Result<> ZipSource::open() {
    Result<std::unique_ptr<ZipHandle>> handle = ZipHandle::open(reader());
    if (!handle) return fail(handle.error());
    Result<std::vector<NamedZipEntry>> directory = (*handle)->directory();
    if (!directory) return fail(directory.error());
    handles_.emplace(reader(), std::move(*handle), handle_limit(directory->size()));
    for (const auto& [path, entry] : reachable(std::move(*directory))) {
        if (names.add(path)) entries_.push_back(entry);
    }
    return {};
}

Result<StoredFile> ZipSource::read_entry(std::size_t number, std::size_t max_bytes,
                                         BufferAllocator& allocator) {
    const ZipEntry& entry = entries_[number];
    Result<Buffer> file = check_claims(entry, reader().size()).and_then([&] {
        return allocate_for_file(entry.size, max_bytes, allocator);
    });
    if (!file) return fail(file.error());
    if (entry.stored_size > 0 || entry.size > 0) {
        const Result<> read =
            entry.method == ZipEntry::deflated
                ? inflate(entry, file->bytes(), allocator)
                : handles_->read(entry, ZipHandle::Form::decompressed, file->bytes());
        if (!read) return fail(read.error());
    }
    if (libdeflate_crc32(0, file->data(), file->size()) != entry.crc) {
        return fail(ErrorCode::corrupt, "the zip is damaged: the entry fails its CRC");
    }
    return StoredFile{std::move(*file)};
}

Result<> ZipSource::inflate(const ZipEntry& entry, std::span<std::byte> destination,
                            BufferAllocator& allocator) {
    Result<Buffer> stored = allocate_for_file(entry.stored_size, SIZE_MAX, allocator);
    if (!stored) return fail(stored.error());
    if (Result<> read = handles_->read(entry, ZipHandle::Form::as_stored, stored->bytes()); !read) {
        return read;
    }
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) return fail(ErrorCode::too_large, "out of memory");
    switch (libdeflate_deflate_decompress(decompressor.get(), stored->data(), stored->size(),
                                          destination.data(), destination.size(), nullptr)) {
        case LIBDEFLATE_SUCCESS: return {};
        case LIBDEFLATE_BAD_DATA:
            return fail(ErrorCode::corrupt, "the zip is damaged: the entry does not inflate");
        default:
            return fail(ErrorCode::corrupt, "the entry is not of the size that the zip claims");
    }
}

ListedFile ZipSource::describe(std::size_t number) const {
    return {std::string(names[number]), entries_[number].size, entries_[number].stored_size};
}

bool ZipSource::is_listed(std::string_view path) const {
    // macOS adds these to every zip that it makes.
    const std::string_view file = path.substr(path.rfind('/') + 1);
    return !is_within(path, "__MACOSX") && !file.starts_with("._") && file != ".DS_Store";
}

}  // namespace hitchless::detail
