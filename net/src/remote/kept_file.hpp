#pragma once

// One file of the disk cache, in the layout that docs/remote.md describes.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <hitchless/core/buffer.hpp>

#include "platform/readable_file.hpp"

namespace hitchless::detail::remote {

struct Label {
    enum class Kind : std::uint8_t {
        bytes,       ///< A file, or a range of a pack.
        missing,     ///< The server had no such file.
        pack_start,  ///< The size of a pack, and its first bytes.
    };

    Kind kind = Kind::bytes;
    std::string etag{};
};

struct Kept {
    Label label;
    Buffer bytes{};
};

std::string kept_file_name(std::string_view key);
bool is_kept_file_name(std::string_view name) noexcept;

/// What goes before `bytes`. An ETag that is too long is left out.
std::vector<std::byte> encode_kept_header(std::string_view key, const Label& label,
                                          std::span<const std::byte> bytes);

/// Empty if the file is damaged, of another version or for another key.
std::optional<Label> read_label(const platform::ReadableFile& file, std::string_view key);

/// The same, and also if it holds more than `max_bytes` or there is no memory for it.
std::optional<Kept> read_kept(const platform::ReadableFile& file, std::string_view key,
                              std::size_t max_bytes, BufferAllocator& allocator);

}  // namespace hitchless::detail::remote
