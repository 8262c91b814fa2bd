#include "sound/vorbis/ogg.hpp"

#include <array>
#include <cstring>
#include <string>

#include <ogg/ogg.h>

#include "bytes/byte_reader.hpp"

namespace hitchless::detail::sound {
namespace {

constexpr std::size_t fixed_header_size = 27;
constexpr std::size_t max_segments = 255;

/// A segment of this size is not the last of its packet.
constexpr std::byte full_segment{255};

struct Page {
    bool continues_packet() const { return (flags & 1) != 0; }
    bool first() const { return (flags & 2) != 0; }
    bool last() const { return (flags & 4) != 0; }
    std::size_t size() const { return header.size() + body.size(); }

    std::uint8_t flags = 0;
    std::uint64_t granule = 0;
    std::uint32_t serial = 0;
    std::uint32_t number = 0;
    ByteSpan segments;  ///< The size of each.
    ByteSpan header;
    ByteSpan body;
};

/// Empty if `bytes` end before the page does.
std::optional<Page> page_at(ByteSpan bytes) {
    Page page;
    ByteReader reader(bytes);
    reader.bytes(5);  // The signature and the version.
    page.flags = reader.fixed<std::uint8_t>();
    page.granule = reader.fixed<std::uint64_t>();
    page.serial = reader.fixed<std::uint32_t>();
    page.number = reader.fixed<std::uint32_t>();
    reader.bytes(4);  // The checksum.
    page.segments = reader.bytes(reader.fixed<std::uint8_t>());
    std::size_t body_size = 0;
    for (const std::byte size : page.segments) body_size += std::to_integer<std::size_t>(size);
    page.body = reader.bytes(body_size);
    if (reader.failed()) return std::nullopt;
    page.header = bytes.first(fixed_header_size + page.segments.size());
    return page;
}

bool is_intact(const Page& page) {
    // libogg writes the checksum into the header, so it gets a copy. It only reads the body.
    std::array<unsigned char, fixed_header_size + max_segments> header{};
    std::memcpy(header.data(), page.header.data(), page.header.size());
    ogg_page copy{header.data(), static_cast<long>(page.header.size()),
                  reinterpret_cast<unsigned char*>(const_cast<std::byte*>(page.body.data())),
                  static_cast<long>(page.body.size())};
    ogg_page_checksum_set(&copy);
    return as_text(page.header).starts_with("OggS") && ogg_page_version(&copy) == 0 &&
           std::memcmp(header.data(), page.header.data(), page.header.size()) == 0;
}

bool starts_vorbis(const Page& page) {
    return page.first() && as_text(page.body).starts_with("\1vorbis");
}

/// Whether the pages at the start of `rest` begin another Vorbis stream.
bool has_more_vorbis(ByteSpan rest) {
    for (auto page = page_at(rest); page && is_intact(*page); page = page_at(rest)) {
        if (starts_vorbis(*page)) return true;
        rest = rest.subspan(page->size());
    }
    return false;
}

}  // namespace

Result<OggStream> find_vorbis_stream(ByteSpan file) {
    std::optional<Page> previous;
    std::size_t start = 0;
    std::size_t offset = 0;
    bool inside_packet = false;
    const auto damaged = [&](const char* how) {
        return fail(ErrorCode::corrupt, "the Ogg page at byte " + std::to_string(offset) + how);
    };
    while (!previous || !previous->last()) {
        const std::optional<Page> page = page_at(file.subspan(offset));
        if (!page) return truncated();
        if (!is_intact(*page)) return damaged(" fails its checksum");
        if (!previous && !page->first()) {
            if (offset == 0) return damaged(" is not the first of its stream");
            return fail(ErrorCode::unsupported,
                        "the Ogg file holds no Vorbis, but another codec "
                        "such as Opus or FLAC");
        }
        if (previous ? page->serial == previous->serial : starts_vorbis(*page)) {
            if ((previous && page->number != previous->number + 1) ||
                page->continues_packet() != inside_packet) {
                return damaged(" does not follow the one before it");
            }
            if (!page->segments.empty()) inside_packet = page->segments.back() == full_segment;
            if (!previous) start = offset;
            previous = page;
        }
        offset += page->size();
    }
    if (inside_packet) return truncated();
    if (has_more_vorbis(file.subspan(offset))) {
        return fail(ErrorCode::unsupported,
                    "several Ogg files joined end to end are not "
                    "supported; encode them as one");
    }
    return OggStream{file.subspan(start, offset - start), previous->serial};
}

std::optional<Packet> PacketReader::next() {
    const auto ends_packet = [](std::byte size) { return size != full_segment; };
    joined_.clear();
    while (const std::optional<Page> page = page_at(stream_.pages.subspan(cursor.page))) {
        ByteSpan segments = page->segments.subspan(cursor.segment);
        if (page->serial != stream_.serial || segments.empty()) {
            cursor = {.page = cursor.page + page->size()};
            continue;
        }
        const std::size_t start = cursor.body_offset;
        bool whole = false;
        for (; !whole && !segments.empty(); segments = segments.subspan(1)) {
            whole = ends_packet(segments.front());
            cursor.body_offset += std::to_integer<std::uint8_t>(segments.front());
            ++cursor.segment;
        }
        const ByteSpan piece = page->body.subspan(start, cursor.body_offset - start);
        if (!whole || !joined_.empty()) joined_.insert(joined_.end(), piece.begin(), piece.end());
        if (!whole) continue;

        Packet packet{joined_.empty() ? piece : ByteSpan(joined_), std::nullopt, page->last()};
        if (page->granule <= INT64_MAX && std::ranges::none_of(segments, ends_packet)) {
            packet.granule = page->granule;
        }
        return packet;
    }
    return std::nullopt;
}

}  // namespace hitchless::detail::sound
