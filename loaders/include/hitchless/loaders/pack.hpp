#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <hitchless/core/error.hpp>
#include <hitchless/core/source.hpp>

namespace hitchless {

enum class PackCodec : std::uint8_t {
    lz4,   ///< Loads fastest.
    zstd,  ///< Smaller, for downloads.
};

struct PackProgress {
    std::size_t files_done = 0;
    std::size_t files = 0;
    std::uint64_t bytes_done = 0;  ///< Of the files as they are in the folder.
    std::uint64_t bytes = 0;
};

struct PackOptions {
    PackCodec codec = PackCodec::lz4;

    /// Stores each file that is named like an image, and decodes, as its pixels.
    bool cook = true;

    /// 0 means one per core. The pack is the same for any number.
    unsigned workers = 0;

    /// Called on the thread that packs, at the start and as files are written.
    std::function<void(const PackProgress&)> progress{};
};

struct PackReport {
    std::size_t files = 0;
    std::size_t cooked = 0;
    std::uint64_t folder_bytes = 0;
    std::uint64_t pack_bytes = 0;

    /// The path and cause for each file that is named like an image but does not decode. It is
    /// stored as it is, so loading it gives the same error as from the folder.
    std::vector<Error> not_cooked;
};

/// Packs every file in `folder` and below, except `output` itself. `output` is replaced atomically,
/// and on any failure is left as it was. Blocks, and works on threads of its own. Any thread.
Result<PackReport> write_pack(const std::string& folder, const std::string& output,
                              const PackOptions& options = {});

struct ListedFile {
    std::string path;
    std::uint64_t size = 0;                      ///< Of the original file.
    std::uint64_t stored_size = 0;               ///< What it takes up where it is now.
    std::optional<StoredFile::Cooked> cooked{};  ///< Set if a pack holds it as pixels.
};

/// The files in a folder, a zip or a pack, sorted by path. Blocks, so call it on a worker or in a
/// tool.
Result<std::vector<ListedFile>> list_contents(const std::string& path);

}  // namespace hitchless
