#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <hitchless/core/buffer.hpp>
#include <hitchless/loaders/pack.hpp>

#include "pack/format.hpp"
#include "platform/readable_file.hpp"

namespace hitchless::detail::pack {

/// A file that is not cooked is packed in pieces of this size, so that it need not fit in memory.
inline constexpr std::size_t piece_size = 16 * chunk_size;

/// A file, or a range of one, for one worker to pack.
struct PieceOrder {
    std::string location;  ///< On disk.
    std::string path;      ///< In the pack.
    PackCodec codec = PackCodec::lz4;
    bool cook = false;  ///< Only for a whole file.

    /// Null for a whole file. Ranges share one, in case another file is moved into its place.
    std::shared_ptr<const platform::ReadableFile> file{};
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// What an order adds to a pack.
struct Piece {
    std::vector<std::byte> chunks;
    std::vector<std::byte> index;
    bool cooked = false;
    std::optional<Error> not_cooked;
};

/// Any thread.
Result<Piece> make_piece(const PieceOrder& order, BufferAllocator& allocator);

}  // namespace hitchless::detail::pack
