#include <array>
#include <climits>
#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

#include <CoreServices/CoreServices.h>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <sys/stat.h>

#include "platform/change_feed.hpp"
#include "platform/path_check.hpp"
#include "platform/relative_paths.hpp"

namespace hitchless::platform {
namespace {

/// FSEvents calls back on a queue of its own, which may outlast the context's threads. So paths
/// gather here, and the context fetches them. A written file is reported when it is closed.
class FsEventsFeed final : public ChangeFeed {
public:
    FsEventsFeed(asio::io_context& context, std::string root)
        : root_(std::move(root)), timer_(context) {}

    ~FsEventsFeed() override {
        stop();
        dispatch_release(queue_);
    }

    bool start() {
        const void* root = CFStringCreateWithFileSystemRepresentation(nullptr, root_.c_str());
        if (root == nullptr) return false;
        const CFArrayRef roots = CFArrayCreate(nullptr, &root, 1, &kCFTypeArrayCallBacks);
        FSEventStreamContext self{0, this, nullptr, nullptr, nullptr};
        stream_ = FSEventStreamCreate(
            nullptr, &gather, &self, roots, kFSEventStreamEventIdSinceNow, 0.05,
            kFSEventStreamCreateFlagFileEvents | kFSEventStreamCreateFlagWatchRoot);
        CFRelease(roots);
        CFRelease(root);
        if (stream_ == nullptr) return false;
        FSEventStreamSetDispatchQueue(stream_, queue_);
        started_ = FSEventStreamStart(stream_) != 0;
        return started_;
    }

    void listen(Hook hook) override {
        timer_.expires_after(std::chrono::milliseconds(50));
        timer_.async_wait([this, hook = std::move(hook)](const asio::error_code&) mutable {
            if (stream_ == nullptr) return;
            std::unique_lock lock(mutex_);
            const std::set<std::string> paths = std::exchange(gathered_, {});
            lock.unlock();
            for (const std::string& path : paths) hook(path, Change::made);
            listen(std::move(hook));
        });
    }

    void stop() noexcept override {
        if (stream_ == nullptr) return;
        if (started_) FSEventStreamStop(stream_);
        FSEventStreamInvalidate(stream_);
        dispatch_sync_f(queue_, nullptr, [](void*) {});  // Waits out a callback that is running.
        FSEventStreamRelease(std::exchange(stream_, nullptr));
    }

private:
    static void gather(ConstFSEventStreamRef /*stream*/, void* self, std::size_t count, void* paths,
                       const FSEventStreamEventFlags* flags, const FSEventStreamEventId* /*ids*/) {
        auto& feed = *static_cast<FsEventsFeed*>(self);
        const std::scoped_lock lock(feed.mutex_);
        for (std::size_t index = 0; index < count; ++index) {
            feed.note(static_cast<const char* const*>(paths)[index], flags[index]);
        }
    }

    void note(std::string_view path, FSEventStreamEventFlags flags) {
        constexpr FSEventStreamEventFlags lost_track =
            kFSEventStreamEventFlagMustScanSubDirs | kFSEventStreamEventFlagRootChanged;
        constexpr FSEventStreamEventFlags came_or_went = kFSEventStreamEventFlagItemCreated |
                                                         kFSEventStreamEventFlagItemRemoved |
                                                         kFSEventStreamEventFlagItemRenamed;
        const bool is_folder = (flags & kFSEventStreamEventFlagItemIsDir) != 0;
        if ((flags & lost_track) != 0) {
            gathered_.emplace();
        } else if (is_within(path, root_) && (!is_folder || (flags & came_or_went) != 0)) {
            gathered_.emplace(path == root_ ? "" : path.substr(root_.size() + 1));
        }
    }

    std::string root_;
    asio::steady_timer timer_;
    dispatch_queue_t queue_ = dispatch_queue_create("hitchless watch", DISPATCH_QUEUE_SERIAL);
    FSEventStreamRef stream_ = nullptr;
    bool started_ = false;
    std::mutex mutex_;
    std::set<std::string> gathered_;
};

}  // namespace

Result<std::unique_ptr<ChangeFeed>> ChangeFeed::open(asio::io_context& context,
                                                     const std::string& folder) {
    if (const Result<> valid = check_path(folder); !valid) return fail(valid.error());
    // Events carry real paths, in which /tmp is /private/tmp.
    std::array<char, PATH_MAX> root{};
    struct stat status{};
    if (realpath(folder.c_str(), root.data()) == nullptr || stat(root.data(), &status) != 0 ||
        !S_ISDIR(status.st_mode)) {
        return fail(ErrorCode::not_found, "it is not a folder");
    }
    auto feed = std::make_unique<FsEventsFeed>(context, root.data());
    if (!feed->start()) return fail(ErrorCode::io, "FSEvents refused to start");
    return feed;
}

}  // namespace hitchless::platform
