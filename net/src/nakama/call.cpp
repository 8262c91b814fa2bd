#include "nakama/call.hpp"

#include <optional>

namespace hitchless::detail::nakama {
namespace {

/// The body of an error.
struct Complaint {
    enum Code : std::uint8_t {  // gRPC's
        invalid_argument = 3,
        not_found = 5,
        already_exists = 6,
        permission_denied = 7,
        failed_precondition = 9,
        unauthenticated = 16,
    };

    bool says(std::string_view words) const { return message.find(words) != std::string::npos; }

    std::int64_t code;
    std::string message;
};

std::optional<Complaint> complaint_in(std::string_view body) {
    try {
        const JsonReader reply(body);
        return Complaint{reply.integer("code"), reply.required_text("message").substr(0, 300)};
    } catch (const Malformed&) {
        return std::nullopt;
    }
}

ErrorCode meaning_of(int status, const Complaint& complaint, Access access) {
    const auto is = [&](int http, Complaint::Code code) {
        return status == http && complaint.code == code;
    };
    const bool signing_in = access == Access::server_key;

    if (is(401, Complaint::unauthenticated)) {
        return complaint.says("Server key") ? ErrorCode::status : ErrorCode::unauthorized;
    }
    if (is(400, Complaint::invalid_argument)) {
        if (complaint.says("write rejected - version check")) return ErrorCode::conflict;
        // A body that arrived cut short, or too slowly, is also called an invalid argument.
        const bool unread = complaint.says("EOF") || complaint.says("timeout") ||
                            complaint.says("read tcp") || complaint.says("stream error");
        return unread ? ErrorCode::status : ErrorCode::rejected;
    }
    if (is(404, Complaint::not_found)) {
        if (complaint.says("User account not found")) return ErrorCode::unauthorized;
        // The second is a hook's refusal. An unknown route is a wrong URL, which can be mended.
        const bool refused = complaint.says("Leaderboard not found") ||
                             complaint.says("Requested resource was not found");
        return refused ? ErrorCode::rejected : ErrorCode::status;
    }
    if (is(403, Complaint::permission_denied)) {
        return signing_in ? ErrorCode::unauthorized : ErrorCode::rejected;
    }
    if (is(409, Complaint::already_exists)) {
        return signing_in ? ErrorCode::conflict : ErrorCode::rejected;
    }
    return is(400, Complaint::failed_precondition) ? ErrorCode::rejected : ErrorCode::status;
}

Error error_in(int status, std::string_view body, Access access) {
    std::string message = "HTTP " + std::to_string(status);
    const std::optional<Complaint> complaint = complaint_in(body);
    if (!complaint) return Error::from_status(status, message + ", which is not from Nakama");

    message += ": " + complaint->message;
    if (complaint->says("Server key")) message += " (see NakamaOptions::server_key)";
    const ErrorCode code = meaning_of(status, *complaint, access);
    return code == ErrorCode::status ? Error::from_status(status, message) : Error(code, message);
}

}  // namespace

Error as_passing(const Error& error) {
    const bool verdict = error.code() == ErrorCode::rejected || error.code() == ErrorCode::conflict;
    return verdict ? Error::from_status(400, error.message()) : error;
}

Call<> without_answer(Request request) {
    return {std::move(request), [](const JsonReader& reply) {
                reply.expect({});
                return Result<>();
            }};
}

Result<> read_reply(int status, std::string_view body, Access access,
                    const std::function<Result<>(const JsonReader&)>& read) {
    if (status != 200) return fail(error_in(status, body, access));
    try {
        return read(JsonReader(body));
    } catch (const Malformed& malformed) {
        return fail(ErrorCode::corrupt, "the reply is damaged or not Nakama's: " + malformed.cause);
    }
}

}  // namespace hitchless::detail::nakama
