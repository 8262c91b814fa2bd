#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <hitchless/core/event.hpp>
#include <hitchless/net/nakama.hpp>

#include "nakama/api.hpp"

namespace hitchless::detail::nakama {

/// One account's requests to the server. Main thread.
///
/// It reads no clock: a token is renewed when the server refuses it, once for all who were refused.
class Session {
public:
    Session(Runtime& runtime, Http http, NakamaOptions options)
        : runtime_(runtime), http_(std::move(http)), options_(std::move(options)) {}

    /// Once, before anything else.
    Task<Result<Account>> sign_in(Credentials credentials);

    const NakamaOptions& options() const { return options_; }
    const std::string& user() const { return user_; }
    const std::string& token() const { return tokens_.access; }

    /// Calls `function(arguments...)` on a worker.
    template <class Function, class... Arguments>
    auto on_worker(Function function, Arguments... arguments) const {
        return runtime_.run(
            [function, ... given = std::move(arguments)] { return function(given...); });
    }

    /// Sends the call that `make(arguments...)` gives on a worker.
    template <class Make, class... Arguments,
              class Made = ValueOf<std::invoke_result_t<Make, const Arguments&...>>>
    Task<Result<typename Made::Value>> call(Make make, Arguments... arguments) {
        return send_made(on_worker(make, std::move(arguments)...));
    }

    /// With `only_token`, it is sent with that token and no other.
    template <class T>
    Task<Result<T>> send(Call<T> call, std::string only_token = {}) {
        // The worker's share keeps this alive if the task is cancelled.
        const auto value = std::make_shared<std::optional<Result<T>>>();
        Read read = [value, read = std::move(call.read)](const JsonReader& reply) -> Result<> {
            if (!value->emplace(read(reply))) return fail((*value)->error());
            return {};
        };
        Task<Result<>> exchanging =
            exchange(std::move(call.request), std::move(read), std::move(only_token));
        const Result<> exchanged = co_await std::move(exchanging);
        if (!exchanged) co_return fail(exchanged.error());
        co_return std::move(**value);
    }

    /// Nakama says "there is none" with `{}`, which any server might send. This checks that the one
    /// that answers knows the account.
    Task<Result<>> confirm_server();

private:
    using Read = std::function<Result<>(const JsonReader&)>;

    template <class T>
    Task<Result<T>> send_made(Future<Call<T>> making) {
        Result<Call<T>> made = co_await making;
        if (!made) co_return fail(made.error());
        co_return co_await send(std::move(*made));
    }

    Task<Result<>> exchange(Request request, Read read, std::string only_token);
    Future<> attempt(const Request& request, Read read, const std::string& token) const;

    /// Ends once the token of that generation has been replaced.
    Task<Result<>> renew(int refused_generation);
    Task<Result<>> replace_tokens();
    Task<Result<Account>> authenticate(Credentials credentials, api::Creation creation);

    Runtime& runtime_;
    Http http_;
    NakamaOptions options_;
    Credentials credentials_;
    std::string user_;

    api::Tokens tokens_;
    int generation_ = 0;
    bool token_has_worked_ = false;

    bool renewing_ = false;
    Result<> last_renewal_;
    Event<> renewal_ended_;
};

}  // namespace hitchless::detail::nakama
