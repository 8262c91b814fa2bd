#include "http/route.hpp"

#include <algorithm>
#include <array>

#include "http/fields.hpp"

namespace hitchless::detail {
namespace {

/// Any other header may be a credential. These only choose which bytes come back.
constexpr std::array<std::string_view, 11> headers_for_any_origin = {
    "Accept",          "Accept-Encoding",
    "Accept-Language", "Cache-Control",
    "If-Match",        "If-Modified-Since",
    "If-None-Match",   "If-Unmodified-Since",
    "If-Range",        "Range",
    "User-Agent"};

}  // namespace

bool is_redirect(const HttpHead& head) noexcept {
    const int status = head.status;
    return ((status >= 301 && status <= 303) || status == 307 || status == 308) &&
           !head.headers.find("Location").value_or("").empty();
}

bool Route::carries(std::string_view name) const noexcept {
    if (became_get && equal_ignoring_case(name.substr(0, 8), "Content-")) return false;
    return !left_origin || std::ranges::any_of(headers_for_any_origin, [&](std::string_view safe) {
        return equal_ignoring_case(name, safe);
    });
}

Result<Route> Route::follow(const HttpRequest& request, const HttpHead& head,
                            unsigned limit) const {
    const auto refuse = [&](const std::string& why) {
        return fail(Error::from_status(
            head.status, "HTTP " + std::to_string(head.status) + " was not followed: " + why));
    };
    if (redirects >= limit) {
        return refuse("more than " + std::to_string(limit) +
                      " redirects (HttpOptions::max_redirects)");
    }
    Result<Url> next = url.follow(std::string(*head.headers.find("Location")));
    if (!next) return refuse(next.error().message());
    if (url.secure() && !next->secure()) {
        return fail(ErrorCode::tls, "refused a redirect from https to " + next->origin());
    }

    const bool leaves = next->origin() != url.origin();
    const bool to_get = became_get || (head.status == 303 && request.method != "HEAD");
    const bool has_body = !to_get && !request.body.bytes().empty();
    const bool reads = to_get || request.method == "GET" || request.method == "HEAD";
    // Browsers send a GET instead, whose success would pass for that of a write that never was.
    if (!reads && head.status < 303) return refuse("only a GET or a HEAD follows it");
    if (leaves && (has_body || !reads)) {
        return refuse("the " + request.method + " would go to another origin, " + next->origin());
    }
    return Route{std::move(*next), redirects + 1, left_origin || leaves, to_get};
}

}  // namespace hitchless::detail
