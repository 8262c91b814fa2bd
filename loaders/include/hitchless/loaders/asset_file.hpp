#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/source.hpp>

namespace hitchless {

/// What a loader's worker stage is given. Valid only during that call, on that thread.
/// Memory allocated from it is recycled, and counts as in flight.
class AssetFile : public BufferAllocator {
public:
    /// Relative to its mount, with `/` between folders.
    virtual const std::string& path() const noexcept = 0;

    /// The file's contents. A pack does not keep those of an image that it has cooked: asking for
    /// them fails the load, with an error that says so. `Image::decode` reads either form.
    virtual std::span<const std::byte> bytes() noexcept = 0;

    /// Takes the contents, to keep them without a copy. `bytes()` is empty afterwards.
    virtual Buffer take_bytes() noexcept = 0;

    /// Takes the pixels of an image that a pack has cooked; empty for any other file.
    virtual std::optional<StoredFile> take_cooked_image() noexcept = 0;

    /// The asset path for `relative`, which starts from this file's folder and may use `..` to
    /// reach others within the mounts.
    virtual Result<std::string> resolve(std::string_view relative) const = 0;

    /// Reads another file, by asset path, as part of this asset. Editing it reloads this asset.
    virtual Result<Buffer> include(std::string_view path) = 0;

protected:
    ~AssetFile() = default;
};

}  // namespace hitchless
