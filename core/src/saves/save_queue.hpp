#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "pool/pool.hpp"
#include "queue/inbox.hpp"
#include "saves/request.hpp"

namespace hitchless::detail {

/// Serves one runtime's requests for one folder in order, one at a time, so that saving never holds
/// more than one worker. Its jobs keep it alive until the last request has ended.
class SaveQueue : public std::enable_shared_from_this<SaveQueue> {
public:
    /// The runtime's queue for `folder`. With an error for a folder, it refuses all requests with
    /// that error. Main thread.
    static std::shared_ptr<SaveQueue> of(Runtime& runtime, const Result<std::string>& folder,
                                         platform::FileSystem& files);

    SaveQueue(Runtime& runtime, Result<std::string> folder, platform::FileSystem& files);

    const Result<std::string>& folder() const noexcept { return folder_; }
    const std::shared_ptr<Dispatcher>& dispatcher() const noexcept { return dispatcher_; }

    /// Any thread; takes no lock. After shutdown it serves the request before it returns.
    void push(std::string_view slot, SaveRequest::Action action);

private:
    class Visit;
    using Request = std::unique_ptr<SaveRequest>;
    enum class Outcome : bool { served, locked_out };

    /// Moves the inbox to `waiting_`, merging writes. True if the caller has now gained the turn.
    bool admit();

    /// For the holder of the turn. False, with the turn given up, if nothing waits.
    bool keep_turn();

    /// For the holder of the turn, when something waits.
    Outcome serve_next(BufferAllocator& allocator);
    Request pop();

    std::shared_ptr<Dispatcher> dispatcher_;
    asio::io_context& network_;  // These two are for workers, which never outlive the runtime.
    BufferAllocator& buffers_;
    Result<std::string> folder_;
    SlotFolder slots_;
    Inbox<SaveRequest> inbox_;

    std::mutex mutex_;  // Never taken by the main thread while workers live.
    std::deque<Request> waiting_;
    std::unordered_map<std::string_view, SaveRequest*> last_write_;  // Unless something follows it.
    bool turn_taken_ = false;
};

}  // namespace hitchless::detail
