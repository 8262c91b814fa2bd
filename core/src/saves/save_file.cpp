#include "saves/save_file.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "bytes/byte_reader.hpp"
#include "bytes/byte_writer.hpp"
#include "bytes/checksum.hpp"

namespace hitchless::detail {
namespace {

// Every version keeps the magic, the version and the header's checksum where they are. That is how
// a newer file is told from a damaged one.
constexpr std::uint64_t magic = 0x0a0d'4556'4153'4c48;  // "HLSAVE\r\n"
constexpr std::uint32_t version = 1;
constexpr std::size_t header_size = 44;
constexpr std::size_t checked_header_size = header_size - sizeof(std::uint64_t);

constexpr std::size_t chunk_size = std::size_t{1} << 20;

std::size_t chunk_at(std::uint64_t offset, std::uint64_t size) {
    return static_cast<std::size_t>(std::min<std::uint64_t>(chunk_size, size - offset));
}

Failure damaged(std::string_view how) {
    return fail(ErrorCode::corrupt, std::string("the save is damaged: ").append(how));
}

/// Reads the data into `memory`, which holds all of it or else one chunk at a time.
Result<> read_data(const platform::ReadableFile& file, const SaveInfo& info,
                   std::span<std::byte> memory) {
    std::uint64_t sum = 0;
    for (std::uint64_t offset = 0; offset < info.size; offset += chunk_size) {
        const auto start = static_cast<std::size_t>(offset % memory.size());
        const std::span<std::byte> chunk = memory.subspan(start, chunk_at(offset, info.size));
        if (Result<> read = file.read(header_size + offset, chunk); !read) return read;
        sum = checksum(chunk, sum);
    }
    if (sum != info.checksum) return damaged("its data does not match its checksum");
    return {};
}

Result<Save> read_through(const platform::ReadableFile& file, BufferAllocator& allocator,
                          std::size_t most_memory) {
    const Result<SaveInfo> info = read_save_header(file);
    if (!info) return fail(info.error());
    Result<Buffer> memory = allocator.allocate(
        static_cast<std::size_t>(std::min<std::uint64_t>(info->size, most_memory)));
    if (!memory) return fail(memory.error());
    return read_data(file, *info, memory->bytes()).map([&] {
        return Save{std::move(*memory), *info};
    });
}

}  // namespace

std::uint64_t checksum_of_save(std::span<const std::byte> data) {
    std::uint64_t sum = 0;
    for (std::size_t offset = 0; offset < data.size(); offset += chunk_size) {
        sum = checksum(data.subspan(offset, chunk_at(offset, data.size())), sum);
    }
    return sum;
}

Result<> append_save(AtomicFile& file, std::span<const std::byte> data, SaveTime time) {
    std::vector<std::byte> header;
    ByteWriter writer(header);
    writer.fixed(magic);
    writer.fixed(version);
    writer.fixed<std::uint64_t>(data.size());
    writer.fixed(static_cast<std::uint64_t>(time.time_since_epoch().count()));
    writer.fixed(checksum_of_save(data));
    writer.fixed(checksum(header));
    return file.append(header).and_then([&] { return file.append(data); });
}

Result<SaveInfo> read_save_header(const platform::ReadableFile& file) {
    if (file.size() < header_size) return damaged("it is shorter than a header");
    std::array<std::byte, header_size> header{};
    if (const Result<> read = file.read(0, header); !read) return fail(read.error());

    ByteReader reader(header);
    const auto found_magic = reader.fixed<std::uint64_t>();
    const auto found_version = reader.fixed<std::uint32_t>();
    SaveInfo info;
    info.size = reader.fixed<std::uint64_t>();
    info.time += SaveTime::duration(static_cast<std::int64_t>(reader.fixed<std::uint64_t>()));
    info.checksum = reader.fixed<std::uint64_t>();
    if (found_magic != magic ||
        reader.fixed<std::uint64_t>() != checksum(std::span(header).first(checked_header_size))) {
        return damaged("its header is not valid");
    }
    if (found_version != version) {
        return fail(ErrorCode::unsupported,
                    "the save has format version " + std::to_string(found_version) +
                        ", and this build reads version " + std::to_string(version));
    }
    if (info.size != file.size() - header_size) {
        return damaged("it has " + std::to_string(file.size() - header_size) +
                       " bytes of data instead of " + std::to_string(info.size));
    }
    return info;
}

Result<SaveInfo> verify_save(const platform::ReadableFile& file, BufferAllocator& allocator) {
    return read_through(file, allocator, chunk_size).map([](const Save& save) {
        return save.info;
    });
}

Result<Save> read_save(const platform::ReadableFile& file, BufferAllocator& allocator) {
    return read_through(file, allocator, std::numeric_limits<std::size_t>::max());
}

}  // namespace hitchless::detail
