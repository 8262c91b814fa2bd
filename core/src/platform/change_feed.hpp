#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include <hitchless/core/error.hpp>

namespace asio {
class io_context;
}

namespace hitchless::platform {

enum class Change : std::uint8_t {
    writing,  ///< The file is open and being written.
    made,     ///< A write was closed, or the file or folder was added, moved or removed.
};

/// The operating system's raw notices of change below a folder.
class ChangeFeed {
public:
    using Hook = std::function<void(const std::string& path, Change change)>;

    /// Blocks while it walks the folder. Destroy the feed before `context`.
    static Result<std::unique_ptr<ChangeFeed>> open(asio::io_context& context,
                                                    const std::string& folder);

    virtual ~ChangeFeed() = default;

    /// On the context's thread, where `hook` then runs, also for what has happened since `open`.
    /// The hook is destroyed when the feed is stopped or the context is destroyed, and must keep
    /// the feed alive.
    virtual void listen(Hook hook) = 0;
    virtual void stop() noexcept = 0;
};

}  // namespace hitchless::platform
