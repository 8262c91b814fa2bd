#include "http/fields.hpp"

#include <algorithm>
#include <charconv>

#include <curl/curl.h>

#include "http/stream.hpp"

namespace hitchless::detail {
namespace {

bool is_http_token(std::string_view text) noexcept {
    constexpr std::string_view separators = "\"(),/:;<=>?@[\\]{}";
    return !text.empty() && std::ranges::all_of(text, [&](char letter) {
        return letter > ' ' && letter < '\x7f' && separators.find(letter) == std::string_view::npos;
    });
}

}  // namespace

std::string_view without_blanks(std::string_view text) noexcept {
    const auto is_blank = [](char letter) {
        return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::optional<std::uint64_t> parse_decimal(std::string_view text) noexcept {
    std::uint64_t number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
    return number;
}

std::optional<std::int64_t> date_of(const HttpHeaders& headers, std::string_view name) {
    const std::string text(headers.find(name).value_or(""));
    const std::int64_t seconds = curl_getdate(text.c_str(), nullptr);
    return seconds >= 0 ? std::optional(seconds) : std::nullopt;
}

std::optional<ContentRange> content_range_of(const HttpHeaders& headers) {
    constexpr std::string_view unit = "bytes ";
    std::string_view text = headers.find("Content-Range").value_or("");
    if (!equal_ignoring_case(text.substr(0, unit.size()), unit)) return std::nullopt;
    text.remove_prefix(unit.size());
    const std::size_t dash = text.find('-');
    const std::size_t slash = text.find('/', dash);
    if (slash == std::string_view::npos) return std::nullopt;
    const auto first = parse_decimal(text.substr(0, dash));
    const auto last = parse_decimal(text.substr(dash + 1, slash - dash - 1));
    const auto total = parse_decimal(text.substr(slash + 1));
    if (!first || !last || *first > *last) return std::nullopt;
    if (total ? *last >= *total : text.substr(slash + 1) != "*") return std::nullopt;
    return ContentRange{*first, *last, total};
}

Result<> check_field(std::string_view name, std::string_view value) {
    // A bad name is not shown, since it may be a whole "Name: secret".
    if (!is_http_token(name)) {
        return fail(ErrorCode::invalid_argument,
                    "a header's name is empty, or has a space, a separator or a control character");
    }
    const auto is_control = [](unsigned char byte) {
        return (byte < ' ' && byte != '\t') || byte == 0x7f;
    };
    const auto refuse = [&](std::string_view why) {
        return fail(ErrorCode::invalid_argument,
                    std::string("the header ").append(name).append(why));
    };
    if (std::ranges::any_of(value, is_control)) {
        return refuse(" has a line break or another control character");
    }
    if (equal_ignoring_case(name, "Content-Length") ||
        equal_ignoring_case(name, "Transfer-Encoding")) {
        return refuse(" follows from the body, and cannot be set");
    }
    return {};
}

Result<> check_request(const HttpRequest& request) {
    if (!is_http_token(request.method)) {
        return fail(ErrorCode::invalid_argument, "the method must be one word, such as POST");
    }
    if (request.method == "HEAD" && !request.body.bytes().empty()) {
        return fail(ErrorCode::invalid_argument, "a HEAD request cannot have a body");
    }
    for (const auto& [name, value] : request.headers) {
        if (Result<> checked = check_field(name, value); !checked) return checked;
    }
    return {};
}

Error over_the_size_limit(std::uint64_t max_bytes) {
    return {ErrorCode::too_large, "the body is over the limit of " + std::to_string(max_bytes) +
                                      " bytes (HttpRequest::max_bytes)"};
}

Result<> check_not_a_page(const HttpHead& head, std::string_view name) {
    const std::string_view type = head.headers.find("Content-Type").value_or("");
    if (head.status != 200 ||
        !equal_ignoring_case(without_blanks(type.substr(0, type.find(';'))), "text/html")) {
        return {};
    }
    const std::string_view path = name.substr(0, name.find('?'));
    const std::string_view extension = path.substr(path.rfind('.') + 1);
    if (equal_ignoring_case(extension, "html") || equal_ignoring_case(extension, "htm")) return {};
    return fail(Error::from_status(head.status,
                                   "a web page (Content-Type: text/html) came in place of the "
                                   "file; the network may want a sign-in"));
}

}  // namespace hitchless::detail
