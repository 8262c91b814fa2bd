#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <asio/io_context.hpp>
#include <asio/windows/random_access_handle.hpp>

#include "platform/win32.hpp"

namespace hitchless::platform {

/// A standing `ReadDirectoryChangesW` request. Notices gather from `start` on, which is for any
/// thread. The rest is for the context's thread.
class FolderNotices {
public:
    enum class Reach : bool { own_subfolders, whole_tree };

    struct Notice {
        DWORD action;
        std::string path;  ///< Relative to the folder, with `/`.
    };

    struct Batch {
        std::vector<Notice> notices;
        bool overflowed = false;  ///< Some were lost, so anything may have changed.
        bool ended = false;       ///< The folder was deleted or cannot be reached.
    };

    explicit FolderNotices(asio::io_context& context);

    /// `folder` is a system path.
    Result<> start(const std::wstring& folder, Reach reach);

    HANDLE folder() noexcept { return folder_.native_handle(); }

    /// Calls `waiter` once: when there is a batch to take, or after this object has gone. Only the
    /// context owns it meanwhile.
    void when_ready(std::function<void()> waiter);

    /// For the waiter. Asks for the next batch, unless this one is the last.
    Batch take();

private:
    struct Reply;

    DWORD ask();

    asio::windows::random_access_handle folder_;
    Reach reach_ = Reach::whole_tree;
    std::shared_ptr<Reply> reply_;  // Shared with the request, which may end after this object.
    std::weak_ptr<std::function<void()>> waiter_;  // Expires when the request has ended.
};

}  // namespace hitchless::platform
