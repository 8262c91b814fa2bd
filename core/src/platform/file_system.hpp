#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <hitchless/core/error.hpp>

#include "platform/readable_file.hpp"

namespace hitchless::platform {

/// A new file. It counts as in use until this object is destroyed, even once it is closed.
class WritableFile {
public:
    virtual ~WritableFile() = default;

    /// Writes all of `bytes`.
    virtual Result<> write(std::uint64_t offset, std::span<const std::byte> bytes) = 0;

    /// Makes the contents, but not the name, outlast a power cut.
    virtual Result<> sync() = 0;

    /// Some file systems report a full disk only here. Nothing may be called after it.
    virtual Result<> close() = 0;
};

/// Held until it is destroyed or its process dies.
class FolderLock {
public:
    virtual ~FolderLock() = default;
};

/// The steps that durable writing is made of. All block, and are for any thread. Errors give the
/// cause but not the path, and `not_found` only when nothing at all has that name.
///
/// Tests override steps to record them and to make them fail.
class FileSystem {
public:
    virtual ~FileSystem() = default;

    virtual Result<ReadableFile> open(const std::string& path);

    /// A file at the unused `path` that is meant to replace `target`, whose permissions it takes.
    /// Refuses a `target` that exists and is not a regular file.
    virtual Result<std::unique_ptr<WritableFile>> create(const std::string& path,
                                                         const std::string& target);

    /// Replaces `to` atomically.
    virtual Result<> rename(const std::string& from, const std::string& to);

    /// Succeeds if there was no such file.
    virtual Result<> remove(const std::string& path);

    /// Removes a file from `create` unless some process still has it in use.
    virtual void remove_if_unused(const std::string& path);

    /// Makes the missing folders of `path`, for this user alone. On Windows they inherit access.
    virtual Result<> make_folders(const std::string& path);

    /// Makes the names in `folder` outlast a power cut. Succeeds where the system has no way to.
    virtual Result<> sync_folder(const std::string& folder);

    virtual Result<std::vector<std::string>> names_in(const std::string& folder);

    /// Null if another thread or process holds the lock. Needs no right to write and no free space.
    /// On a file system without locks it always succeeds.
    virtual Result<std::unique_ptr<FolderLock>> try_lock(const std::string& folder);
};

FileSystem& native_file_system();

}  // namespace hitchless::platform
