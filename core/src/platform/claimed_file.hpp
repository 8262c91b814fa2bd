#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <hitchless/core/error.hpp>

namespace hitchless::platform {

/// A file that is written in place, by one owner at a time across threads and processes. It may be
/// read, renamed and removed meanwhile. All calls block. Errors give the cause but not the path.
class ClaimedFile {
public:
    /// Opens the regular file at `path`, or makes it. Null while it has another owner.
    static Result<std::unique_ptr<ClaimedFile>> try_open(const std::string& path);

    virtual ~ClaimedFile() = default;

    /// Writes all of `bytes`.
    virtual Result<> write(std::uint64_t offset, std::span<const std::byte> bytes) = 0;
    virtual Result<> truncate(std::uint64_t size) = 0;

    /// Starts writing to the disk, where the system can, so that `sync` has less to wait for and
    /// memory holds little of the file.
    virtual void start_sync() noexcept {}

    /// Makes the contents, but not the name, outlast a power cut.
    virtual Result<> sync() = 0;
};

}  // namespace hitchless::platform
