#include <algorithm>
#include <iterator>

#include "cloud/cloud.hpp"
#include "online/text.hpp"

namespace hitchless::detail {
namespace {

/// Awaits a permit, and holds it until it is destroyed.
class UploadPermit {
public:
    explicit UploadPermit(Permits& permits) noexcept : permits_(permits) {}
    UploadPermit(const UploadPermit&) = delete;
    UploadPermit& operator=(const UploadPermit&) = delete;
    ~UploadPermit() {
        if (held_) permits_.give();
    }

    class Awaiter : public Permits::Claim {
    public:
        Awaiter(UploadPermit& permit, Strand& strand) noexcept
            : Claim(permit.permits_, strand, "its turn to upload"), permit_(permit) {}
        void await_resume() noexcept { permit_.held_ = use(); }

    private:
        UploadPermit& permit_;
    };

    Awaiter awaiter(Strand& strand) noexcept { return {*this, strand}; }

private:
    Permits& permits_;
    bool held_ = false;
};

}  // namespace

Error conflict_in(std::string_view slot) {
    return Error(ErrorCode::conflict, "another device has changed it too; call conflict()")
        .about(named("save", slot));
}

Cloud::Cloud(Player& player, const Store& store, Session& session, Duration patience)
    : player_(player),
      store_(store),
      session_(session),
      patience_(patience),
      lanes_(player.tasks, "cloud save", [this](const std::string& slot) { return drain(slot); }) {}

void Cloud::resume() {
    player_.tasks.after(survey(), [this](const Result<std::vector<SlotStatus>>& slots) {
        if (!slots) return;
        std::vector<std::string> changed;
        for (const SlotStatus& status : *slots) {
            if (status.changed) changed.push_back(status.slot);
        }
        lanes_.wake_all(std::move(changed));
    });
}

Future<std::vector<SlotStatus>> Cloud::survey() const {
    // It always runs, since what a crash left must be tidied before the game's first write.
    return store_.change({}, survey_slots);
}

Future<> Cloud::upload(const std::string& slot) {
    Future<> uploaded = waiting_[slot].emplace_back(player_.tasks.dispatcher()).future();
    lanes_.wake(slot);
    return uploaded;
}

Delivery Cloud::upload_after(std::string_view slot, Future<> stored) {
    Answer<> delivered(player_.tasks.dispatcher());
    Delivery delivery(stored, delivered.future());
    auto then_upload = [this, name = std::string(slot),
                        delivered = std::move(delivered)](const Result<>& result) mutable {
        if (!result) delivered.set(result);
        if (delivered.wanted()) waiting_[name].push_back(std::move(delivered));
        // Cancelling the future does not stop the change.
        if (result || failed_as(result, ErrorCode::cancelled)) lanes_.wake(name);
    };
    player_.tasks.after(std::move(stored), std::move(then_upload));
    return delivery;
}

Store::OnFailure Cloud::log_failure_to(const char* verb) const {
    return [dispatcher = player_.tasks.dispatcher(), verb](const Error& error) {
        log_later(*dispatcher, error.about(std::string("could not ") + verb).message());
    };
}

Task<> Cloud::drain(const std::string& slot) {
    std::vector<Answer<>> waiting;
    for (int failures = 1;; failures = std::min(failures + 1, 1000)) {
        std::erase_if(waiting, [](const Answer<>& answer) { return !answer.wanted(); });
        if (const auto more = waiting_.extract(slot)) {
            std::ranges::move(more.mapped(), std::back_inserter(waiting));
        }
        const Result<> sent = co_await send(slot);
        if (failed_as(sent, ErrorCode::conflict)) {
            co_await player_.report_conflict(slot);
        } else if (failed_as(sent, ErrorCode::rejected)) {
            auto told = player_.report({Rejection::Kind::save, slot, sent.error()});
            co_await told;
        } else if (!sent) {
            co_await player_.back_off(failures, sent.error());
            continue;
        }
        for (const Answer<>& answer : waiting) answer.set(sent);
        co_return;
    }
}

Task<Result<>> Cloud::send(const std::string& slot) {
    // A refused upload that proves to be no conflict is tried again at once, over the new base.
    for (int round = 0; round < 3; ++round) {
        Result<SlotStatus> status = co_await ask(slot, std::mem_fn(&SyncedSlot::status));
        if (!status) co_return fail(status.error());
        if (status->in_conflict) co_return fail(conflict_in(slot));
        if (!status->changed) co_return Result<>();
        const Result<Account> account = co_await session_.signed_in();
        if (!account) co_return fail(account.error());

        UploadPermit permit(uploads_);
        co_await permit;
        Result<SlotChange> change = co_await ask(slot, std::mem_fn(&SyncedSlot::prepare));
        if (!change) co_return fail(change.error());
        if (!change->status.changed) co_return Result<>();
        const SlotStatus prepared = change->status;
        auto sending = send_change(std::move(*change));
        const Result<> sent = co_await std::move(sending);
        if (!failed_as(sent, ErrorCode::conflict)) co_return sent;

        auto examining = examine(prepared, Purpose::upload);
        const Result<Finding> found = co_await std::move(examining);
        if (!found) co_return fail(found.error());
        if (found->verdict == Verdict::conflict) co_return fail(conflict_in(slot));
    }
    co_return fail(ErrorCode::io, named("save", slot) + " keeps changing on the server");
}

Task<Result<>> Cloud::send_change(SlotChange change) {
    const SlotStatus& status = change.status;
    std::string version;
    std::string label;
    if (change.upload) {
        Result<std::string> written = co_await session_.call(
            [&](Backend& backend) { return backend.write_save(*change.upload); });
        if (!written) co_return fail(written.error());
        version = std::move(*written);
        label = change.upload->label;
    } else {
        const Result<> removed = co_await session_.call(
            [&](Backend& backend) { return backend.remove_save(status.slot, status.base); });
        if (!removed) co_return removed;
    }
    auto confirmed = store_.change(
        status.slot,
        on_slot(status.slot, [revision = status.revision, version, label](SyncedSlot& slot) {
            slot.confirm(revision, version, label);
        }));
    co_return co_await confirmed;
}

}  // namespace hitchless::detail
