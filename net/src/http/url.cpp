#include "http/url.hpp"

#include <algorithm>

#include "http/fields.hpp"
#include "http/stream.hpp"

namespace hitchless::detail {
namespace {

constexpr std::size_t no_position = std::string_view::npos;

/// Whether a server that decodes the path would find a "." or ".." that is not plainly there.
bool hides_a_dot_segment(std::string_view path) {
    if (path.find('%') == no_position) return false;
    std::size_t dots = 0;
    bool only_dots = true;
    bool hidden = false;
    while (true) {
        const auto is = [&](std::string_view code) {
            return equal_ignoring_case(path.substr(0, 3), code);
        };
        const bool escaped = is("%2F") || is("%5C") || is("%2E");
        hidden |= escaped;
        if (path.starts_with('.') || is("%2E")) {
            ++dots;
        } else if (path.empty() || path.starts_with('/') || escaped) {
            if (hidden && only_dots && (dots == 1 || dots == 2)) return true;
            if (path.empty()) return false;
            dots = 0;
            only_dots = true;
            hidden = escaped;
        } else {
            only_dots = false;
        }
        path.remove_prefix(escaped ? 3 : 1);
    }
}

/// The length of "user:password@" at the start of `rest`, which follows the scheme.
std::size_t credentials_length(std::string_view rest) {
    std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
    const std::size_t length = authority.rfind('@') + 1;
    authority.remove_prefix(length);
    authority.remove_prefix(authority.rfind(']') + 1);
    // What looks like a bad port is likelier a password with an unescaped "/", "?" or "#".
    const std::size_t colon = authority.find(':');
    const bool bad_port = colon != no_position && !parse_decimal(authority.substr(colon + 1));
    return bad_port ? rest.rfind('@') + 1 : length;
}

}  // namespace

std::string redacted_url(std::string_view url) {
    const std::size_t colon = url.find_first_of(":/?#@");
    const bool has_scheme = colon != no_position && url.substr(colon).starts_with(":/");
    const std::size_t start = has_scheme ? url.find_first_not_of('/', colon + 1) : 0;
    std::string shown(url.substr(0, start));
    url.remove_prefix(shown.size());
    const std::size_t credentials = credentials_length(url);
    // That "@" may have been inside a query, and then the rest of the query follows it.
    if (url.find_first_of("?#") >= credentials) {
        url.remove_prefix(credentials);
        shown += url.substr(0, url.find_first_of("?#"));
    }
    std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
    return shown;
}

Result<Url> Url::parse(const std::string& text) {
    const std::string_view before_query =
        std::string_view(text).substr(0, text.find_first_of("?#"));
    if (hides_a_dot_segment(before_query)) {
        return fail(ErrorCode::invalid_argument,
                    R"(a server would take the escaped "." or ".." in this path for a folder)");
    }
    Url url(curl_url());
    return url.set(text, 0).map([&] { return std::move(url); });
}

Result<Url> Url::follow(const std::string& location) const {
    Url next(curl_url_dup(handle()));
    // Servers write spaces and UTF-8 here, although they should not.
    return next.set(location, CURLU_ALLOW_SPACE | CURLU_URLENCODE).map([&] {
        if (next.origin() != origin()) {
            curl_url_set(next.handle(), CURLUPART_USER, nullptr, 0);
            curl_url_set(next.handle(), CURLUPART_PASSWORD, nullptr, 0);
        }
        return std::move(next);
    });
}

Result<> Url::set(const std::string& text, unsigned flags) {
    const CURLUcode code = text.find('\0') == no_position
                               ? curl_url_set(handle(), CURLUPART_URL, text.c_str(), flags)
                               : CURLUE_MALFORMED_INPUT;
    const std::string scheme = code == CURLUE_OK ? part(CURLUPART_SCHEME) : "";
    if (code != CURLUE_OK && code != CURLUE_BAD_SCHEME && code != CURLUE_UNSUPPORTED_SCHEME) {
        return fail(ErrorCode::invalid_argument, std::string("the URL is not valid: ") +
                                                     curl_url_strerror(code) +
                                                     " (see escape_url_component)");
    }
    if (scheme != "http" && scheme != "https") {
        return fail(ErrorCode::invalid_argument, "the URL must start with http:// or https://");
    }
    origin_ =
        scheme + "://" + part(CURLUPART_HOST) + ':' + part(CURLUPART_PORT, CURLU_DEFAULT_PORT);
    std::ranges::transform(origin_, origin_.begin(), ascii_lower);
    return {};
}

std::string Url::part(CURLUPart which, unsigned flags) const {
    char* text = nullptr;
    if (curl_url_get(handle(), which, &text, flags) != CURLUE_OK) return {};
    const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
    return text;
}

}  // namespace hitchless::detail
