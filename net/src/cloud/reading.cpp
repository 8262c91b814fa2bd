#include <algorithm>
#include <map>

#include "cloud/cloud.hpp"
#include "online/text.hpp"

namespace hitchless::detail {
namespace {

struct LocalCopy {
    Result<Save> save;
    SlotStatus status;
};

LocalCopy local_copy_of(SyncedSlot& slot) {
    Result<Save> save = slot.read();
    return {std::move(save), slot.status()};
}

Result<CloudSave> in_state(Result<Save> save, SaveState state) {
    if (!save) return fail(save.error());
    return CloudSave{std::move(save->data), save->info, state};
}

/// The answer when the server cannot be asked, because of `cause`.
Result<CloudSave> without_server(LocalCopy local, const Error& cause) {
    if (local.status.in_conflict) return fail(conflict_in(local.status.slot));
    if (!local.save && !local.status.changed) return fail(cause);
    return in_state(std::move(local.save), SaveState::unchecked);
}

/// Empty if the slot is removed, here or there. `remote` is null if the server lists no such save.
std::optional<SaveState> listed_state(const SlotStatus& status, const RemoteSaveInfo* remote,
                                      bool complete) {
    if (status.in_conflict) return SaveState::conflict;
    const bool absent = failed_as(status.info, ErrorCode::not_found);
    if (status.changed) return absent ? std::nullopt : std::optional(SaveState::queued);
    if (remote != nullptr) {
        return remote->version == status.base ? SaveState::synced : SaveState::remote;
    }
    if (absent || (complete && !status.base.empty())) return std::nullopt;
    return SaveState::unchecked;
}

CloudSlot listed(const RemoteSaveInfo& remote) {
    SaveInfo info = SaveLabel::parse(remote.label).info;
    info.size = remote.size;
    return {remote.slot, info, SaveState::remote};
}

std::uint64_t revision_in(const std::vector<SlotStatus>& slots, const std::string& slot) {
    const auto found = std::ranges::lower_bound(slots, slot, {}, &SlotStatus::slot);
    return found != slots.end() && found->slot == slot ? found->revision : 0;
}

/// `earlier` is from before the server was asked, and `local` from after.
CloudListing listing_of(const std::vector<SlotStatus>& earlier,
                        const std::vector<SlotStatus>& local,
                        const std::vector<RemoteSaveInfo>& remote, bool complete) {
    std::map<std::string_view, const RemoteSaveInfo*> only_remote;
    for (const RemoteSaveInfo& save : remote) only_remote.emplace(save.slot, &save);
    CloudListing listing{{}, complete};
    for (const SlotStatus& status : local) {
        const auto both = only_remote.extract(status.slot);
        const RemoteSaveInfo* theirs = both ? both.mapped() : nullptr;
        // What this device has learnt meanwhile is newer than the server's listing.
        const RemoteSaveInfo learnt{status.slot, status.base, {}};
        if (!status.base.empty() && status.revision != revision_in(earlier, status.slot)) {
            theirs = &learnt;
        }
        if (const std::optional<SaveState> state = listed_state(status, theirs, complete)) {
            listing.slots.push_back(state == SaveState::remote
                                        ? listed(*theirs)
                                        : CloudSlot{status.slot, status.info, *state});
        }
    }
    for (const auto& [name, save] : only_remote) listing.slots.push_back(listed(*save));
    std::ranges::sort(listing.slots, {}, &CloudSlot::name);
    return listing;
}

Task<Result<std::vector<RemoteSaveInfo>>> list_on_server(Session& session) {
    auto saves = co_await session.call([](Backend& backend) { return backend.list_saves(); });
    if (!saves) co_return saves;
    const Result<> noted = co_await session.note_account();
    if (!noted) co_return fail(noted.error());
    co_return saves;
}

}  // namespace

Future<CloudSave> Cloud::read(std::string_view slot) {
    // Until the game has the server's save, a write is not made from it and must conflict.
    const auto found = std::make_shared<Finding>();
    auto accept = [store = store_, found, log = log_failure_to("keep the server's save")] {
        if (found->verdict == Verdict::agreed) return;
        const std::string& name = found->status.slot;
        store.change(name,
                     on_slot(name,
                             [found](SyncedSlot& synced) {
                                 synced.accept(found->status.revision, found->remote);
                             }),
                     log);
    };
    return player_.tasks.launch(read_newest(std::string(slot), found), "cloud save read",
                                std::move(accept));
}

Task<Result<CloudSave>> Cloud::read_newest(std::string slot, std::shared_ptr<Finding> to_accept) {
    for (int round = 0;;) {
        const std::uint64_t given_before = news_given_[slot];
        Result<LocalCopy> local = co_await ask(slot, local_copy_of);
        if (!local) co_return co_await read_unchecked(slot, local.error());
        if (!local->save && !is_lost(local->save)) co_return fail(local->save.error());

        auto examining = examine(local->status, Purpose::read);
        Result<Finding> found = co_await std::move(examining);
        // What another read has given meanwhile may be newer, and must not be followed by this.
        if (found && news_given_[slot] != given_before) continue;
        if (found && found->verdict == Verdict::outdated) {
            if (++round <= 3) continue;
            found = fail(ErrorCode::io, named("save", slot) + " keeps changing");
        }
        if (!found) {
            // Another read may have given the game a newer save, which a write would now replace.
            const Result<SlotStatus> now = co_await ask(slot, std::mem_fn(&SyncedSlot::status));
            if (now && now->revision != local->status.revision) {
                local = co_await ask(slot, local_copy_of);
                if (!local) co_return fail(local.error());
            }
            co_return without_server(std::move(*local), found.error());
        }
        if (found->verdict == Verdict::conflict) co_return fail(conflict_in(slot));
        if (found->verdict == Verdict::agreed) {
            const bool changed = found->status.changed;
            if (changed) lanes_.wake(slot);
            co_return in_state(std::move(local->save),
                               changed ? SaveState::queued : SaveState::synced);
        }
        ++news_given_[slot];
        *to_accept = std::move(*found);
        if (to_accept->verdict == Verdict::removed) {
            co_return fail(ErrorCode::not_found, named("save", slot) + " was removed elsewhere");
        }
        co_return in_state(std::move(to_accept->save), SaveState::synced);
    }
}

/// For when the outbox cannot be opened, as on a full disk. The slot's own files may still be.
Task<Result<CloudSave>> Cloud::read_unchecked(std::string slot, Error cause) {
    Result<Save> save = co_await store_.saves().read(slot);
    if (!save) co_return fail(cause);
    co_return in_state(std::move(save), SaveState::unchecked);
}

Task<Result<CloudListing>> Cloud::list_unchecked(Error cause) {
    Result<std::vector<SaveSlot>> slots = co_await store_.saves().list();
    if (!slots || slots->empty()) co_return fail(cause);
    CloudListing listing{{}, false};
    for (SaveSlot& slot : *slots) {
        listing.slots.push_back({std::move(slot.name), slot.info, SaveState::unchecked});
    }
    co_return listing;
}

Task<Result<std::vector<RemoteSaveInfo>>> Cloud::list_remote(bool patient) {
    auto listing = list_on_server(session_);
    if (patient) co_return co_await std::move(listing);
    co_return co_await timeout(std::move(listing), real_delay(patience_));
}

Task<Result<Finding>> Cloud::examine(SlotStatus status, Purpose purpose) {
    // A listing spares the download, unless there is nothing here to compare it with.
    if (status.info || status.changed) {
        auto remote = co_await list_remote(purpose == Purpose::upload);
        if (!remote) co_return fail(remote.error());
        std::optional<RemoteSave> listed;
        const auto match = std::ranges::find(*remote, status.slot, &RemoteSaveInfo::slot);
        if (match != remote->end()) listed = RemoteSave{std::move(*match), {}};
        auto comparing = compare(status, std::move(listed), false);
        Result<Finding> found = co_await std::move(comparing);
        if (!found || found->verdict != Verdict::differs) co_return std::move(found);
        if (purpose == Purpose::upload && !found->status.changed) co_return std::move(found);
        status = std::move(found->status);
    }
    Result<std::optional<RemoteSave>> fetched =
        co_await session_.call([&](Backend& backend) { return backend.read_save(status.slot); });
    if (!fetched) co_return fail(fetched.error());
    auto comparing = compare(status, std::move(*fetched), true);
    co_return co_await std::move(comparing);
}

Future<Finding> Cloud::compare(const SlotStatus& status, std::optional<RemoteSave> remote,
                               bool fetched) const {
    return store_.ask(status.slot, [name = status.slot, revision = status.revision,
                                    remote = std::move(remote), fetched](Disk& disk) mutable {
        SyncedSlot slot(disk, name);
        Finding found;
        found.verdict = slot.compare(revision, remote ? &remote->info : nullptr,
                                     remote && fetched ? &remote->data : nullptr);
        found.status = slot.status();
        if (found.verdict != Verdict::newer) return found;
        // Both copies come from the runtime, so that neither is freed on the main thread.
        const auto copy = [&] {
            Buffer bytes = must(disk.allocator.allocate(remote->data.size()));
            std::ranges::copy(remote->data.bytes(), bytes.data());
            return bytes;
        };
        found.save = {copy(), info_of_remote(remote->info, remote->data)};
        found.remote = RemoteSave{remote->info, copy()};
        return found;
    });
}

Task<Result<CloudListing>> Cloud::list() {
    Result<std::vector<SlotStatus>> local = co_await survey();
    if (!local) co_return co_await list_unchecked(local.error());
    const bool has_own = std::ranges::any_of(*local, [](const SlotStatus& status) {
        return listed_state(status, nullptr, false).has_value();
    });
    Result<std::vector<RemoteSaveInfo>> remote = co_await list_remote(!has_own);
    if (!remote && !has_own) co_return fail(remote.error());
    auto merging =
        store_.ask({}, [earlier = std::move(*local), remote = std::move(remote)](Disk& disk) {
            return listing_of(earlier, survey_slots(disk),
                              remote.value_or(std::vector<RemoteSaveInfo>()), remote.has_value());
        });
    co_return co_await std::move(merging);
}

Task<Result<>> Cloud::adopt(SaveSlots old) {
    const Result<std::string>& own = store_.saves().folder();
    if (own && old.folder() && *own == *old.folder()) {
        co_return fail(ErrorCode::invalid_argument, "an account cannot adopt its own saves");
    }
    const Result<std::vector<SaveSlot>> slots = co_await old.list();
    if (!slots) co_return fail(slots.error());
    Result<> outcome;
    for (const SaveSlot& slot : *slots) {
        Result<Save> save = co_await old.read(slot.name);
        Result<> moved = save.map([](const Save&) {});
        if (moved) {
            const Delivery adopted =
                change(slot.name, "adopt a save",
                       [given = std::move(*save)](SyncedSlot& synced) { synced.adopt(given); });
            moved = co_await adopted.queued();
        }
        if (moved) moved = co_await old.remove(slot.name);
        if (outcome) outcome = moved;
    }
    co_return outcome;
}

}  // namespace hitchless::detail
