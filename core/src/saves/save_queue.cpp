#include "saves/save_queue.hpp"

#include <thread>

#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>

#include "runtime_parts.hpp"

namespace hitchless::detail {
namespace {

constexpr std::chrono::milliseconds lock_retry_delay{2};

}  // namespace

/// A job that admits new requests and, if it has or gains the turn, serves one. Each request sends
/// its own, so a second worker can merge and free writes while the first waits for the disk.
class SaveQueue::Visit final : public Job {
public:
    explicit Visit(std::shared_ptr<SaveQueue> queue) noexcept : queue_(std::move(queue)) {
        job_priority = Priority::high;
    }

    /// A visit is never deleted from outside: letting go of it sends it to the workers.
    struct Send {
        void operator()(Visit* visit) const noexcept {
            // The visit may be gone, and with it the queue, before `submit` returns.
            const std::shared_ptr<Dispatcher> dispatcher = visit->queue_->dispatcher_;
            submit(*dispatcher, *visit);
        }
    };

private:
    void run_on_worker() noexcept override {
        if (!take_turn()) return delete this;
        if (queue_->serve_next(queue_->buffers_) == Outcome::locked_out) return come_back_later();
        if (!queue_->keep_turn()) return delete this;
        Send()(this);
    }

    /// No workers are left, so this thread finishes the saves.
    void abandon_on_worker() noexcept override {
        for (bool more = take_turn(); more; more = queue_->keep_turn()) {
            if (queue_->serve_next(heap_allocator()) == Outcome::locked_out) {
                std::this_thread::sleep_for(lock_retry_delay);
            }
        }
        delete this;
    }

    bool take_turn() {
        if (queue_->admit()) has_turn_ = true;
        return has_turn_;
    }

    /// Waits on the network thread. A handler that shutdown destroys unrun sends the visit too.
    void come_back_later() {
        asio::io_context& network = queue_->network_;
        asio::post(network, [&network, self = std::unique_ptr<Visit, Send>(this)]() mutable {
            auto timer = std::make_shared<asio::steady_timer>(network, lock_retry_delay);
            timer->async_wait([timer, self = std::move(self)](asio::error_code) {});
        });
    }

    std::shared_ptr<SaveQueue> queue_;
    bool has_turn_ = false;
};

std::shared_ptr<SaveQueue> SaveQueue::of(Runtime& runtime, const Result<std::string>& folder,
                                         platform::FileSystem& files) {
    if (!folder) return std::make_shared<SaveQueue>(runtime, folder, files);
    auto& queues = runtime.parts().save_queues;
    std::erase_if(queues, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<SaveQueue> queue = queues[*folder].lock();
    if (!queue) queues[*folder] = queue = std::make_shared<SaveQueue>(runtime, folder, files);
    return queue;
}

SaveQueue::SaveQueue(Runtime& runtime, Result<std::string> folder, platform::FileSystem& files)
    : dispatcher_(runtime.dispatcher()),
      network_(runtime.parts().network),
      buffers_(runtime.buffers()),
      folder_(std::move(folder)),
      slots_(files, folder_.value_or("")) {}

void SaveQueue::push(std::string_view slot, SaveRequest::Action action) {
    auto visit = std::make_unique<Visit>(shared_from_this());
    inbox_.push(*new SaveRequest(*dispatcher_, slot, std::move(action)));
    submit(*dispatcher_, *visit.release());
}

bool SaveQueue::admit() {
    std::deque<Request> arrived;  // What stays in here is freed after the mutex is released.
    const std::scoped_lock lock(mutex_);
    for (auto batch = inbox_.take(); !batch.empty();) arrived.emplace_front(&batch.pop_newest());
    for (Request& request : arrived) {
        if (const Result<> valid = folder_.and_then([&](auto&) { return request->check(); });
            !valid) {
            request->refuse(valid.error());
            continue;
        }
        if (!request->is_write()) {
            last_write_.erase(request->slot());
        } else if (auto [last, added] = last_write_.emplace(request->slot(), request.get());
                   !added) {
            last->second->take_over(*request);
            continue;
        }
        waiting_.push_back(std::move(request));
    }
    return !waiting_.empty() && !std::exchange(turn_taken_, true);
}

bool SaveQueue::keep_turn() {
    const std::scoped_lock lock(mutex_);
    turn_taken_ = !waiting_.empty();
    return turn_taken_;
}

SaveQueue::Outcome SaveQueue::serve_next(BufferAllocator& allocator) {
    std::unique_lock lock(mutex_);
    const bool needed = waiting_.front()->needed();
    const bool makes = waiting_.front()->makes_folder();
    lock.unlock();
    if (!needed) {
        pop()->refuse(Error(ErrorCode::cancelled));
        return Outcome::served;
    }
    // The request stays queued until the folder is locked, so that newer writes can replace it.
    const auto folder_lock =
        slots_.try_lock(makes ? SlotFolder::IfMissing::make : SlotFolder::IfMissing::fail);
    if (folder_lock && !*folder_lock) return Outcome::locked_out;
    const Request request = pop();
    const Result<> performed = folder_lock ? guarded([&] { request->perform(slots_, allocator); })
                                           : fail(folder_lock.error());
    if (!performed) request->refuse(performed.error());
    return Outcome::served;
}

SaveQueue::Request SaveQueue::pop() {
    const std::scoped_lock lock(mutex_);
    Request request = std::move(waiting_.front());
    waiting_.pop_front();
    const auto last = last_write_.find(request->slot());
    if (last != last_write_.end() && last->second == request.get()) last_write_.erase(last);
    return request;
}

}  // namespace hitchless::detail
