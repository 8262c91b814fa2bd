#include <hitchless/core/save_slots.hpp>

#include "saves/save_queue.hpp"

namespace hitchless {
namespace {

using detail::SaveRequest;

/// `action` turns the reply into what the request does.
template <class T, class MakeAction>
Future<T> start(detail::SaveQueue& queue, std::string_view slot, MakeAction action) {
    const detail::Reply<T> reply(new detail::FutureState<T>(queue.dispatcher()));
    Future<T> future(*reply);
    queue.push(slot, action(reply));
    return future;
}

Future<> start_write(detail::SaveQueue& queue, std::string_view slot, detail::SaveData data) {
    const auto now = std::chrono::floor<SaveTime::duration>(std::chrono::system_clock::now());
    return start<void>(queue, slot, [&](const auto& reply) {
        return SaveRequest::Write{std::move(data), now, {reply}};
    });
}

}  // namespace

SaveSlots::SaveSlots(Runtime& runtime, SaveOptions options)
    : SaveSlots(runtime, options, platform::native_file_system()) {}

SaveSlots::SaveSlots(Runtime& runtime, SaveOptions options, platform::FileSystem& files)
    : queue_(detail::SaveQueue::of(runtime, detail::folder_for(options), files)) {}

Future<> SaveSlots::write(std::string_view slot, std::string&& data) const {
    return start_write(queue(), slot, std::move(data));
}

Future<> SaveSlots::write(std::string_view slot, std::vector<std::byte>&& data) const {
    return start_write(queue(), slot, std::move(data));
}

Future<> SaveSlots::write(std::string_view slot, std::vector<std::uint8_t>&& data) const {
    return start_write(queue(), slot, std::move(data));
}

Future<> SaveSlots::write(std::string_view slot, std::vector<char>&& data) const {
    return start_write(queue(), slot, std::move(data));
}

Future<> SaveSlots::write(std::string_view slot, Buffer&& data) const {
    return start_write(queue(), slot, std::move(data));
}

Future<Save> SaveSlots::read(std::string_view slot) const {
    return start<Save>(queue(), slot, [](const auto& reply) { return SaveRequest::Read{reply}; });
}

Future<std::vector<SaveSlot>> SaveSlots::list() const {
    return start<std::vector<SaveSlot>>(queue(), {},
                                        [](const auto& reply) { return SaveRequest::List{reply}; });
}

Future<> SaveSlots::remove(std::string_view slot) const {
    return start<void>(queue(), slot, [](const auto& reply) { return SaveRequest::Remove{reply}; });
}

const Result<std::string>& SaveSlots::folder() const noexcept {
    return queue().folder();
}

detail::SaveQueue& SaveSlots::queue() const noexcept {
    if (!queue_) detail::misuse("these save slots were moved from");
    return *queue_;
}

}  // namespace hitchless
