#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <hitchless/core/save_slots.hpp>

#include "platform/file_system.hpp"
#include "saves/names.hpp"

namespace hitchless::detail {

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

private:
    std::string path_of(std::string_view slot, Copy copy) const;
    Result<> sync_parents();

    /// What `inspect` makes of the newest copy or, if that is damaged or gone, of the previous.
    template <class Inspect>
    auto best_copy(std::string_view slot, Inspect inspect);

    platform::FileSystem& files_;
    std::string path_;
    bool parents_synced_ = false;
    bool swept_ = false;
};

}  // namespace hitchless::detail
