#include <hitchless/net/cloud_saves.hpp>

#include "cloud/losers.hpp"
#include "online/services.hpp"

namespace hitchless {

using detail::Disk;
using detail::Losers;
using detail::SyncedSlot;

Future<CloudSave> CloudSaves::read(std::string_view slot) const {
    return services().cloud.read(slot);
}

Future<CloudListing> CloudSaves::list() const {
    return services().player.tasks.launch(services().cloud.list(), "cloud save listing");
}

Delivery CloudSaves::remove(std::string_view slot) const {
    return services().cloud.change(slot, "remove a slot", std::mem_fn(&SyncedSlot::remove));
}

Future<SaveConflict> CloudSaves::conflict(std::string_view slot) const {
    return services().cloud.ask(slot, std::mem_fn(&SyncedSlot::conflict));
}

Delivery CloudSaves::resolve(const SaveConflict& conflict, Keep keep) const {
    return services().cloud.change(
        conflict.slot, "resolve a conflict",
        [version = conflict.version, keep](SyncedSlot& slot) { slot.resolve(version, keep); });
}

Delivery CloudSaves::merge(const SaveConflict& conflict, std::span<const std::byte> bytes,
                           std::shared_ptr<const void> owner) const {
    const auto now = std::chrono::floor<SaveTime::duration>(std::chrono::system_clock::now());
    return services().cloud.change(conflict.slot, "resolve a conflict",
                                   [version = conflict.version, bytes, owner = std::move(owner),
                                    now](SyncedSlot& slot) { slot.merge(version, bytes, now); });
}

Future<std::vector<LosingSave>> CloudSaves::losers(std::string_view slot) const {
    return services().store.ask(
        {}, [name = std::string(slot)](Disk& disk) { return Losers(disk).of(name); });
}

Future<Save> CloudSaves::read_loser(std::string_view id) const {
    return services().store.ask(
        {}, [name = std::string(id)](Disk& disk) { return Losers(disk).read(name); });
}

Future<> CloudSaves::discard_loser(std::string_view id) const {
    return services().store.change(
        {}, [name = std::string(id)](Disk& disk) { Losers(disk).discard(name); });
}

Future<> CloudSaves::adopt(const SaveSlots& old) const {
    return services().player.tasks.launch(services().cloud.adopt(old), "cloud save adoption");
}

const SaveSlots& CloudSaves::local() const noexcept {
    return services().store.saves();
}

Delivery CloudSaves::upload_after(std::string_view slot, Future<> stored) const {
    return services().cloud.upload_after(slot, std::move(stored));
}

detail::Services& CloudSaves::services() const noexcept {
    return detail::Services::of(services_);
}

}  // namespace hitchless
