#include "outbox/store.hpp"

#include "queue/dispatcher.hpp"
#include "saves/save_queue.hpp"
#include "sqlite/close_on_worker.hpp"

namespace hitchless::detail {

struct Store::Files {
    Files(std::shared_ptr<Dispatcher> owner, std::string path)
        : dispatcher(std::move(owner)), folder(std::move(path)), outbox(*dispatcher, folder) {}

    std::shared_ptr<Dispatcher> dispatcher;
    std::string folder;
    OutboxFile outbox;
};

SlotFolder Disk::slots_in(std::string_view name) const {
    SlotFolder slots(platform::native_file_system(), folder + '/' + std::string(name));
    must(slots.try_lock(SlotFolder::IfMissing::make));
    return slots;
}

Store::Store(Runtime& runtime, Result<std::string> folder)
    : dispatcher_(runtime.dispatcher()),
      folder_(std::move(folder)),
      queue_(SaveQueue::of(runtime,
                           folder_.map([](const std::string& path) { return path + "/saves"; }),
                           platform::native_file_system())),
      saves_(queue_),
      files_(make_closed_on_worker<Files>(runtime, dispatcher_, folder_.value_or(""))) {}

void Store::push(std::string_view slot, SaveRequest::Call call) const {
    queue_->push(slot, std::move(call));
}

void Store::Call::perform(SlotFolder& folder, BufferAllocator& allocator) {
    if (!always_ && (!wanted() || files_->dispatcher->stopped)) return;
    Disk disk{files_->folder, files_->outbox, folder, allocator, *files_->dispatcher};
    try {
        run(disk);
    } catch (const Halt& halt) {
        refuse(halt.error);
    }
}

void Store::Call::refuse(const Error& error) {
    const Error cause =
        error.code() == ErrorCode::not_found ? Error(ErrorCode::io, error.message()) : error;
    if (on_failure_) on_failure_(cause);
    answer_with(cause);
}

}  // namespace hitchless::detail
