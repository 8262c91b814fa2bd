#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "online/player.hpp"
#include "outbox/store.hpp"

namespace hitchless::detail {

/// A back end that signs in when it has to. Main thread.
class Session {
public:
    /// `on_account_lost` is called once the disk has forgotten what a lost account's server had.
    Session(Player& player, const Store& store, std::shared_ptr<Backend> backend,
            Credentials credentials, std::function<void()> on_account_lost)
        : player_(player),
          store_(store),
          backend_(std::move(backend)),
          credentials_(std::move(credentials)),
          on_account_lost_(std::move(on_account_lost)) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    /// Callers share one attempt. Its error is never one that speaks of a score or a save.
    Task<Result<Account>> signed_in();

    /// Tells the disk which account has signed in, unless it knows. Until this has succeeded, a
    /// save that the server lacks cannot be taken for removed.
    Task<Result<>> note_account();

    std::size_t max_events() const { return backend_->max_events(); }

    /// Runs the task that `request(backend)` makes, and once more if it needs a new sign-in.
    template <class Request>
    auto call(Request request) {
        return call_signed_in(std::function(std::move(request)));
    }

private:
    template <class T>
    Task<Result<T>> call_signed_in(std::function<Task<Result<T>>(Backend&)> request) {
        for (bool last = false;; last = true) {
            const Result<Account> account = co_await signed_in();
            if (!account) co_return fail(account.error());
            const std::uint64_t sign_in_used = sign_ins_;
            Result<T> result = co_await attempt(request);
            // To the game, that code would say that there is no save.
            if (failed_as(result, ErrorCode::not_found)) {
                co_return fail(ErrorCode::io, result.error().message());
            }
            if (!failed_as(result, ErrorCode::unauthorized)) co_return std::move(result);
            if (sign_in_used == sign_ins_) signing_in_ = {};
            if (last) co_return std::move(result);
        }
    }

    template <class T>
    Task<Result<T>> attempt(const std::function<Task<Result<T>>(Backend&)>& request) {
        return catching<T>([&] { return request(*backend_); });
    }

    Task<Result<Account>> sign_in();
    Task<Result<Account>> sign_in_to_backend();

    Player& player_;
    const Store& store_;
    std::shared_ptr<Backend> backend_;
    Credentials credentials_;
    std::function<void()> on_account_lost_;
    std::string account_to_note_;
    Future<Account> signing_in_;
    std::uint64_t sign_ins_ = 0;
    bool failing_ = false;
};

}  // namespace hitchless::detail
