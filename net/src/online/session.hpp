#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "online/player.hpp"
#include "outbox/store.hpp"

namespace hitchless::detail {

/// A back end that signs in when it has to. Main thread.
class Session {
public:
    Session(Player& player, const Store& store, std::shared_ptr<Backend> backend,
            Credentials credentials)
        : player_(player),
          store_(store),
          backend_(std::move(backend)),
          credentials_(std::move(credentials)) {}

    /// Callers share one attempt. Its error is never one that speaks of a score or a save.
    Task<Result<Account>> signed_in();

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

    Player& player_;
    const Store& store_;
    std::shared_ptr<Backend> backend_;
    Credentials credentials_;
    Future<Account> signing_in_;
    std::uint64_t sign_ins_ = 0;
    bool failing_ = false;
    bool refusal_logged_ = false;
};

}  // namespace hitchless::detail
