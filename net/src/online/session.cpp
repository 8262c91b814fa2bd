#include "online/session.hpp"

#include "online/text.hpp"

namespace hitchless::detail {
namespace {

std::string device_id(Disk& disk) {
    SlotFolder folder = disk.slots_in("device");
    const Result<Save> kept = folder.read("id", disk.allocator);
    if (kept && !kept->info.older) return std::string(kept->data.text());
    if (!kept && !is_lost(kept)) throw Halt(kept.error());
    if (failed_as(kept, ErrorCode::corrupt)) {
        disk.log(kept.error().about("the device id is lost, so a new account is made"));
    }
    const std::string id =
        kept ? std::string(kept->data.text()) : hex_of(random_number()) + hex_of(random_number());
    // The second write makes the first its spare copy.
    for (int copy = 0; copy < 2; ++copy) {
        must(folder.write("id", std::as_bytes(std::span(id)), {}, disk.allocator));
    }
    return id;
}

/// If the same credentials lead to a new account, the server has lost the old one. Its saves must
/// then be uploaded again, and not be taken for removed.
void note_account(Disk& disk, const std::string& id) {
    disk.outbox.write([&](sqlite::Database& database) {
        database.execute("DELETE FROM saves WHERE (SELECT account NOT IN ('', ?) FROM outbox)", id);
        database.execute("UPDATE outbox SET account = ?1 WHERE account != ?1", id);
    });
}

bool is_refusal(ErrorCode code) {
    return code == ErrorCode::unauthorized || code == ErrorCode::rejected ||
           code == ErrorCode::conflict || code == ErrorCode::not_found;
}

}  // namespace

Task<Result<Account>> Session::signed_in() {
    if (!signing_in_.valid() || (signing_in_.done() && !signing_in_.result())) {
        ++sign_ins_;
        signing_in_ = player_.tasks.launch(sign_in(), "sign-in");
    }
    co_return co_await signing_in_;
}

Task<Result<Account>> Session::sign_in() {
    if (!store_.folder()) co_return fail(store_.folder().error());
    if (credentials_.id.empty()) {
        Result<std::string> id = co_await store_.ask({}, device_id);
        if (!id) co_return fail(id.error());
        credentials_.id = std::move(*id);
    }
    Result<Account> account =
        co_await catching<Account>([this] { return backend_->sign_in(credentials_); });
    const bool was_failing = std::exchange(failing_, !account);
    if (account) {
        auto noted = store_.ask({}, [id = account->id](Disk& disk) { note_account(disk, id); });
        co_await noted;  // Leaderboards can be read without a disk.
        if (was_failing) player_.pacing.try_now();
        co_return account;
    }
    const Error error = account.error().about("could not sign in");
    const bool refused = is_refusal(error.code());
    if ((refused || error.code() == ErrorCode::tls) && !std::exchange(refusal_logged_, true)) {
        player_.log(LogLevel::error, error.message());
    }
    co_return fail(refused ? Error(ErrorCode::unauthorized, error.message()) : error);
}

}  // namespace hitchless::detail
