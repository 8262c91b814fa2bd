#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <hitchless/net/backend.hpp>
#include <hitchless/net/cloud_saves.hpp>

#include "cloud/sync_record.hpp"
#include "outbox/store.hpp"

namespace hitchless::detail {

/// One slot on this device, at one moment.
struct SlotStatus {
    std::string slot;
    Result<SaveInfo> info;
    std::uint64_t revision = 0;
    std::string base;
    bool changed = false;  ///< By a write or a removal that the server is not known to have.
    bool in_conflict = false;
};

/// What the server is to be sent.
struct SlotChange {
    SlotStatus status;
    std::optional<SaveUpload> upload;  ///< Empty, if the slot has `changed`, for a removal.
};

/// What follows from the server's word on a slot.
enum class Verdict : std::uint8_t {
    outdated,  ///< The slot has moved on since the server was asked.
    agreed,    ///< The server has nothing that this device lacks.
    differs,   ///< It has another save, which must be fetched.
    newer,     ///< The fetched save may replace this device's.
    removed,   ///< Another device has removed the save that this one holds.
    conflict,
};

/// The rules by which one slot and the server's copy meet, and the order of steps that keeps a
/// crash harmless. For one call of a `Store`; a failure of the disk halts.
class SyncedSlot {
public:
    /// Looks at the slot's header and its record, and finishes what a crash left half done.
    SyncedSlot(Disk& disk, std::string slot);

    SlotStatus status() const;

    /// Also checks the data, which may change the status.
    Result<Save> read();

    void remove();

    /// Takes over a save from elsewhere, or keeps it as a loser if the slot is in use.
    void adopt(const Save& save);

    /// Records that the change may go out. A save that can never be sent is `rejected`.
    Result<SlotChange> prepare();

    /// The server has applied what was prepared under `revision`. A removal has no version.
    void confirm(std::uint64_t revision, const std::string& version, const std::string& label);

    /// `remote` is null if the server has no such save, and `data` until it has been fetched.
    Verdict compare(std::uint64_t revision, const RemoteSaveInfo* remote, const Buffer* data);

    /// Acts on `newer` or, with no save, on `removed`, once the game has been given the result.
    void accept(std::uint64_t revision, const std::optional<RemoteSave>& remote);

    Result<SaveConflict> conflict();
    void resolve(const std::string& version, Keep keep);
    void merge(const std::string& version, std::span<const std::byte> merged, SaveTime time);

private:
    Fingerprint local_copy() const noexcept { return local_ ? fingerprint_of(*local_) : 0; }
    bool is_stale() const noexcept;
    bool is_changed() const noexcept;

    void tidy();
    void rebase(KnownSave base);
    void note_previous();
    void install(const KnownSave& known, const Buffer& data, SaveTime time);
    void keep_mine_as_loser();
    Verdict compare_with_none();
    SaveConflict conflict_with(const std::string& version);
    void store();

    Disk& disk_;
    std::string slot_;
    SyncRecord stored_;
    SyncRecord record_;
    Result<SaveInfo> local_;
};

/// The slots that this device has or has had, in byte order.
std::vector<SlotStatus> survey_slots(Disk& disk);

/// The information of a fetched save, from its data and its label.
SaveInfo info_of_remote(const RemoteSaveInfo& remote, const Buffer& data);

}  // namespace hitchless::detail
