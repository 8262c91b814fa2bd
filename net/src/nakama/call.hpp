#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <hitchless/core/error.hpp>
#include <hitchless/net/http_message.hpp>

#include "nakama/json.hpp"
#include "saves/slot_folder.hpp"

namespace hitchless::detail::nakama {

/// The default of the server's `socket.max_request_size_bytes`.
inline constexpr std::size_t max_request_bytes = 262'144;

enum class Access : std::uint8_t { token, server_key };

struct Request {
    std::string method;
    std::string target;  ///< Path and query.
    HttpBody body{};
    HttpRetry retry = HttpRetry::safe;
    Access access = Access::token;
};

/// A request, and how to read its reply. Functions that make one do no I/O and run on workers, as
/// does `read`, which may throw `Malformed`.
template <class T = void>
struct Call {
    using Value = T;

    /// The same call, with `convert` applied to its value.
    template <class Convert, class Converted = ValueOf<std::invoke_result_t<Convert, T>>>
    Call<Converted> then(Convert convert) && {
        return {std::move(request),
                [first = std::move(read),
                 convert = std::move(convert)](const JsonReader& reply) -> Result<Converted> {
                    Result<T> value = first(reply);
                    if (!value) return fail(value.error());
                    return convert(std::move(*value));
                }};
    }

    Request request;
    std::function<Result<T>(const JsonReader&)> read;
};

template <class T>
Result<> without_value(const Result<T>& result) {
    if (!result) return fail(result.error());
    return {};
}

/// For the failure of a step on the way, which is no verdict on the operation: `rejected` and
/// `conflict` become `status`, so that the operation is tried again.
Error as_passing(const Error& error);

/// A call whose reply is `{}`.
Call<> without_answer(Request request);

/// Gives the body of a success to `read`, or else the error that `Backend` asks for. Only Nakama's
/// own words give `rejected`, `conflict` or `unauthorized`: no other server's reply does.
Result<> read_reply(int status, std::string_view body, Access access,
                    const std::function<Result<>(const JsonReader&)>& read);

}  // namespace hitchless::detail::nakama
