#include "saves/slot_folder.hpp"

#include <set>

#include "platform/paths.hpp"
#include "saves/save_file.hpp"
#include "saves/temporary_files.hpp"

namespace hitchless::detail {
namespace {

template <class T>
Result<T> about(const std::string& path, Result<T> result) {
    if (!result) return fail(result.error().about(path));
    return result;
}

SaveInfo& info_of(SaveInfo& info) {
    return info;
}

SaveInfo& info_of(Save& save) {
    return save.info;
}

}  // namespace

template <class Inspect>
auto SlotFolder::best_copy(std::string_view slot, Inspect look) {
    const auto look_at = [&](Copy copy) {
        const std::string path = path_of(slot, copy);
        return about(path, files_.open(path).and_then(look));
    };
    auto newest = look_at(Copy::newest);
    if (!is_lost(newest)) return newest;
    auto previous = look_at(Copy::previous);
    if (failed_as(previous, ErrorCode::not_found)) return newest;
    if (is_lost(previous) && failed_as(newest, ErrorCode::corrupt)) return newest;
    if (previous) info_of(*previous).older = true;
    return previous;
}

Result<std::unique_ptr<platform::FolderLock>> SlotFolder::try_lock(IfMissing if_missing) {
    auto lock = files_.try_lock(path_);
    if (failed_as(lock, ErrorCode::not_found)) {
        parents_synced_ = false;
        if (if_missing == IfMissing::make) {
            lock = files_.make_folders(path_).and_then([&] { return files_.try_lock(path_); });
        }
    }
    if (lock && *lock && !std::exchange(swept_, true)) remove_abandoned_temporaries(files_, path_);
    return about(path_, std::move(lock));
}

Result<> SlotFolder::write(std::string_view slot, std::span<const std::byte> data, SaveTime time,
                           BufferAllocator& allocator) {
    const Result<SaveInfo> old = best_copy(
        slot, [&](const platform::ReadableFile& file) { return verify_save(file, allocator); });
    if (!old && !is_lost(old)) return fail(old.error());
    if (Result<> synced = sync_parents(); !synced) return synced;

    Result<AtomicFile> file = AtomicFile::create(path_of(slot, Copy::newest), files_);
    if (!file) return fail(file.error());
    const bool newest_is_good = old && !old->older;
    return append_save(*file, data, time).and_then([&] {
        return file->commit(newest_is_good ? path_of(slot, Copy::previous) : "");
    });
}

Result<Save> SlotFolder::read(std::string_view slot, BufferAllocator& allocator) {
    return best_copy(
        slot, [&](const platform::ReadableFile& file) { return read_save(file, allocator); });
}

Result<std::vector<SaveSlot>> SlotFolder::list() {
    const Result<std::vector<std::string>> file_names = files_.names_in(path_);
    if (!file_names) return fail(file_names.error().about(path_));
    std::set<std::string> names;
    for (const std::string& file_name : *file_names) {
        if (auto name = slot_of_file(file_name)) names.insert(std::move(*name));
    }
    std::vector<SaveSlot> slots;
    slots.reserve(names.size());
    for (const std::string& name : names) slots.push_back({name, inspect(name)});
    return slots;
}

Result<SaveInfo> SlotFolder::inspect(std::string_view slot) {
    return best_copy(slot, read_save_header);
}

Result<SaveInfo> SlotFolder::inspect_previous(std::string_view slot) {
    return files_.open(path_of(slot, Copy::previous)).and_then(read_save_header);
}

Result<> SlotFolder::remove(std::string_view slot) {
    // The previous copy is gone for good before the newest goes, or it could take that one's place.
    for (const Copy copy : {Copy::previous, Copy::newest}) {
        const std::string path = path_of(slot, copy);
        Result<> removed = files_.remove(path).and_then([&] { return files_.sync_folder(path_); });
        if (!removed) return about(path, std::move(removed));
    }
    return {};
}

std::string SlotFolder::path_of(std::string_view slot, Copy copy) const {
    return path_ + '/' + file_name_of(slot, copy);
}

/// All of them, since a process that made one may have died before it could sync it.
Result<> SlotFolder::sync_parents() {
    if (parents_synced_) return {};
    for (std::string_view parent = path_; !(parent = platform::parent_of(parent)).empty();) {
        const std::string path(parent);
        if (Result<> synced = files_.sync_folder(path); !synced) return about(path, synced);
    }
    parents_synced_ = true;
    return {};
}

}  // namespace hitchless::detail
