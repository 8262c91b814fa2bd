#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <hitchless/core/detail/unique.hpp>
#include <hitchless/core/error.hpp>

namespace hitchless {

namespace platform {
class FileSystem;
}

/// Writes a file beside its target, then puts it in the target's place. After a crash or a power
/// cut at any point, the target is the old file or the whole new one.
///
/// Every call blocks, so use it on a worker or in a tool, from one thread at a time. Errors name
/// the target. After a failure all later calls fail too, so checking `commit` alone is enough.
class AtomicFile {
public:
    /// The folder of `path` must exist. A file there passes on its permissions; a symbolic link is
    /// replaced, not followed.
    static Result<AtomicFile> create(const std::string& path);

    /// Deletes from `folder` the temporary files of killed processes, and none that is in use.
    static void remove_abandoned(const std::string& folder);

    AtomicFile(AtomicFile&& other) noexcept;
    AtomicFile& operator=(AtomicFile&& other) noexcept;

    /// Discards what was not committed.
    ~AtomicFile();

    /// Not buffered: each call reaches the operating system.
    Result<> append(std::span<const std::byte> bytes);

    /// Changes bytes that were appended, such as a header that could not be known sooner.
    Result<> overwrite(std::uint64_t offset, std::span<const std::byte> bytes);

    std::uint64_t size() const noexcept;

    /// Syncs the file, replaces the target and syncs the folder. If only that last sync fails, the
    /// new file is in place but may not outlast a power cut.
    ///
    /// With a `backup` path in the same folder, the old target is first moved there, and moved back
    /// on a failure. A crash can then leave the backup and no target.
    Result<> commit(const std::string& backup = {});

    /// For the library.
    static Result<AtomicFile> create(const std::string& path, platform::FileSystem& files);

private:
    struct State;

    explicit AtomicFile(detail::Unique<State> state) noexcept;
    State& state() const noexcept;

    detail::Unique<State> state_;
};

}  // namespace hitchless
