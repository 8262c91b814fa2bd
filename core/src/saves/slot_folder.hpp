#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <hitchless/core/save_slots.hpp>

#include "platform/file_system.hpp"
#include "saves/names.hpp"

namespace hitchless::detail {

template <class T>
bool failed_as(const Result<T>& result, ErrorCode code) {
    return !result && result.error().code() == code;
}

/// Any other failure may hide a good save, which must be neither passed over nor replaced.
template <class T>
bool is_lost(const Result<T>& copy) {
    return failed_as(copy, ErrorCode::not_found) || failed_as(copy, ErrorCode::corrupt);
}

/// The slots in one folder, and the order of steps that keeps them safe. All calls block. They are
/// for one thread at a time, which holds the lock.
class SlotFolder {
public:
    enum class IfMissing : bool { fail, make };

    SlotFolder(platform::FileSystem& files, std::string path)
        : files_(files), path_(std::move(path)) {}

    /// Null if another runtime or process holds the lock. `not_found` if there is no folder.
    Result<std::unique_ptr<platform::FolderLock>> try_lock(IfMissing if_missing);

    Result<> write(std::string_view slot, std::span<const std::byte> data, SaveTime time,
                   BufferAllocator& allocator);
    Result<Save> read(std::string_view slot, BufferAllocator& allocator);
    Result<std::vector<SaveSlot>> list();
    Result<> remove(std::string_view slot);

    /// What `list` gives for one slot.
    Result<SaveInfo> inspect(std::string_view slot);
    Result<SaveInfo> inspect_previous(std::string_view slot);

private:
    std::string path_of(std::string_view slot, Copy copy) const;
    Result<> sync_parents();

    /// What `look` makes of the newest copy or, if that is damaged or gone, of the previous.
    template <class Inspect>
    auto best_copy(std::string_view slot, Inspect look);

    platform::FileSystem& files_;
    std::string path_;
    bool parents_synced_ = false;
    bool swept_ = false;
};

}  // namespace hitchless::detail
