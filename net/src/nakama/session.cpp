#include "nakama/session.hpp"

#include <chrono>

#include "nakama/text.hpp"

namespace hitchless::detail::nakama {
namespace {

/// "Ada" becomes "Ada-4821", and after that the server chooses.
std::string other_name(const std::string& wanted, int refusals) {
    const auto number = 1000 + (std::chrono::steady_clock::now().time_since_epoch().count() % 8999);
    const std::string name = wanted + '-' + std::to_string(number);
    return refusals == 1 && name.size() <= 128 ? name : std::string();
}

}  // namespace

Task<Result<Account>> Session::sign_in(Credentials credentials) {
    const std::string wanted = credentials.name;
    credentials_ = {credentials.kind, credentials.id, {}};
    for (int refusals = 1;; ++refusals) {
        Result<Account> account = co_await authenticate(credentials, api::Creation::allowed);
        if (!failed_as(account, ErrorCode::conflict) || credentials.name.empty()) co_return account;
        credentials.name = other_name(wanted, refusals);
    }
}

Task<Result<Account>> Session::authenticate(Credentials credentials, api::Creation creation) {
    Result<api::Tokens> tokens = co_await call(api::authenticate, std::move(credentials), creation);
    if (!tokens) co_return fail(tokens.error());

    Task<Result<Account>> asking = send(api::get_account(), tokens->access);
    Result<Account> account = co_await std::move(asking);
    if (!account) co_return account;
    if (!user_.empty() && account->id != user_) {
        co_return fail(ErrorCode::unauthorized, "the credentials now open another account");
    }
    user_ = account->id;
    tokens_ = std::move(*tokens);
    token_has_worked_ = true;
    co_return account;
}

Task<Result<>> Session::confirm_server() {
    const Result<Account> account = co_await call(api::get_account);
    if (account && account->id == user_) co_return Result<>();
    if (account) co_return fail(ErrorCode::corrupt, "the server answers for another account");
    co_return fail(as_passing(account.error()));
}

Future<> Session::attempt(const Request& request, Read read, const std::string& token) const {
    HttpRequest message(request.method, options_.url + request.target);
    message.headers.add("Authorization", request.access == Access::token
                                             ? "Bearer " + token
                                             : "Basic " + to_base64(options_.server_key + ':'));
    if (!request.body.bytes().empty()) message.headers.add("Content-Type", "application/json");
    message.body = request.body;
    message.timeout = options_.timeout;
    message.retry = request.retry;
    message.accept_any_status = true;

    auto parse = [subject = message.url.substr(0, message.url.find('?')), access = request.access,
                  read = std::move(read)](const HttpResponse& response) {
        return read_reply(response.status, response.text(), access, read)
            .map_error([&](const Error& error) { return error.about(subject); });
    };
    return http_.send(std::move(message), std::move(parse));
}

Task<Result<>> Session::exchange(Request request, Read read, std::string only_token) {
    // The server would say so too, but may hang up first, which looks like a passing fault.
    if (request.body.bytes().size() > max_request_bytes) {
        co_return fail(ErrorCode::rejected, "the request is over Nakama's limit of " +
                                                std::to_string(max_request_bytes) + " bytes");
    }
    if (request.access == Access::server_key || !only_token.empty()) {
        Future<> only = attempt(request, std::move(read), only_token);
        co_return co_await only;
    }

    // One renewal may be a refresh that the server also refuses, and a long request may outlast
    // one.
    constexpr int max_renewals = 3;
    for (int renewals = 0;; ++renewals) {
        const int generation = generation_;
        Future<> reply = attempt(request, read, tokens_.access);
        const Result<> outcome = co_await reply;
        if (outcome && generation == generation_) token_has_worked_ = true;
        if (!failed_as(outcome, ErrorCode::unauthorized) || renewals == max_renewals) {
            co_return outcome;
        }
        const Result<> renewed = co_await renew(generation);
        if (!renewed) co_return renewed;
    }
}

Task<Result<>> Session::renew(int refused_generation) {
    // If the task that renews is cancelled, the first of those that wait takes over.
    while (renewing_ && generation_ == refused_generation) {
        const Result<> ended = co_await renewal_ended_;
        if (!ended) co_return ended;
        if (!last_renewal_) co_return last_renewal_;
    }
    if (generation_ != refused_generation) co_return Result<>();

    const auto end_renewal = [](Session* session) {
        session->renewing_ = false;
        session->renewal_ended_.fire();
    };
    const std::unique_ptr<Session, decltype(end_renewal)> renewal(this, end_renewal);
    renewing_ = true;
    last_renewal_ = {};
    const Result<> replaced = co_await replace_tokens();
    if (replaced) ++generation_;
    last_renewal_ = replaced.map_error(as_passing);
    co_return last_renewal_;
}

Task<Result<>> Session::replace_tokens() {
    // Refreshing a revoked token succeeds, and gives one that is revoked too.
    if (token_has_worked_ && !tokens_.refresh.empty()) {
        Result<api::Tokens> tokens = co_await call(api::refresh, tokens_.refresh);
        if (tokens) {
            tokens_ = std::move(*tokens);
            token_has_worked_ = false;
            co_return Result<>();
        }
        if (!failed_as(tokens, ErrorCode::unauthorized) &&
            !failed_as(tokens, ErrorCode::rejected)) {
            co_return fail(tokens.error());
        }
    }
    // An account that was deleted must not come back as a new one under the same session.
    const Result<Account> account = co_await authenticate(credentials_, api::Creation::forbidden);
    co_return without_value(account);
}

}  // namespace hitchless::detail::nakama
