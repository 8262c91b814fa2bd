#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <hitchless/core/detail/permits.hpp>

#include "cloud/synced_slot.hpp"
#include "online/lanes.hpp"
#include "online/session.hpp"

namespace hitchless::detail {

/// What asking the server about one slot has shown.
struct Finding {
    Verdict verdict = Verdict::agreed;
    SlotStatus status;                 ///< After the verdict.
    std::optional<RemoteSave> remote;  ///< For `newer`: the copy for the disk,
    Save save;                         ///< and the one for the game.
};

Error conflict_in(std::string_view slot);

/// Carries one account's saves between its `SyncedSlot`s and the server. Main thread.
class Cloud {
public:
    Cloud(Player& player, const Store& store, Session& session, Duration patience);

    /// Takes up the uploads and reports the conflicts that earlier runs left.
    void resume();

    /// Runs `survey_slots`.
    Future<std::vector<SlotStatus>> survey() const;

    /// Ends once the server has the slot as it is now, or as it is later.
    Future<> upload(const std::string& slot);
    Delivery upload_after(std::string_view slot, Future<> stored);

    /// Runs `function(SyncedSlot&)` to its end, logs a failure to `verb`, and then uploads.
    template <class Function>
    Delivery change(std::string_view slot, const char* verb, Function function) {
        return upload_after(
            slot, store_.change(slot, on_slot(slot, std::move(function)), log_failure_to(verb)));
    }

    /// Runs `function(SyncedSlot&)` unless the future is dropped first.
    template <class Function>
    auto ask(std::string_view slot, Function function) const {
        return store_.ask(slot, on_slot(slot, std::move(function)));
    }

    Future<CloudSave> read(std::string_view slot);
    Task<Result<CloudListing>> list();
    Task<Result<>> adopt(SaveSlots old);

private:
    enum class Purpose : bool { upload, read };

    template <class Function>
    static auto on_slot(std::string_view slot, Function function) {
        return [name = std::string(slot), function = std::move(function)](Disk& disk) mutable {
            SyncedSlot synced(disk, name);
            return function(synced);
        };
    }

    Store::OnFailure log_failure_to(const char* verb) const;

    Task<> drain(const std::string& slot);
    Task<Result<>> send(const std::string& slot);
    Task<Result<>> send_change(SlotChange change);

    Task<Result<CloudSave>> read_newest(std::string slot, std::shared_ptr<Finding> to_accept);
    Task<Result<CloudSave>> read_unchecked(std::string slot, Error cause);
    Task<Result<CloudListing>> list_unchecked(Error cause);
    Task<Result<std::vector<RemoteSaveInfo>>> list_remote(bool patient);
    Task<Result<Finding>> examine(SlotStatus status, Purpose purpose);
    Future<Finding> compare(const SlotStatus& status, std::optional<RemoteSave> remote,
                            bool fetched) const;

    Player& player_;
    const Store& store_;
    Session& session_;
    Duration patience_;
    Permits uploads_{4};  // Each holds a whole save in memory.
    std::unordered_map<std::string, std::vector<Answer<>>> waiting_;
    /// By slot, how many reads have given the game a change from the server.
    std::unordered_map<std::string, std::uint64_t> news_given_;
    Lanes lanes_;
};

}  // namespace hitchless::detail
