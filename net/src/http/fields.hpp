#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include <hitchless/net/http_message.hpp>

/// The syntax of header fields. Any thread.
namespace hitchless::detail {

/// Whatever the locale.
constexpr char ascii_lower(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline bool equal_ignoring_case(std::string_view a, std::string_view b) noexcept {
    return a.size() == b.size() && std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
}

std::string_view without_blanks(std::string_view text) noexcept;

/// Empty unless `text` is only digits, and fits.
std::optional<std::uint64_t> parse_decimal(std::string_view text) noexcept;

/// Seconds since 1970. Empty if the header is missing or is no date.
std::optional<std::int64_t> date_of(const HttpHeaders& headers, std::string_view name);

/// Refuses what would not arrive as this one field.
Result<> check_field(std::string_view name, std::string_view value);

/// Refuses a method or a header that would change the meaning of the bytes around it.
Result<> check_request(const HttpRequest& request);

/// Refuses a web page in place of the file with the URL or path `name`. It is a network's sign-in
/// page, or what a host sends for any name that it lacks.
Result<> check_not_a_page(const HttpHead& head, std::string_view name);

Error over_the_size_limit(std::uint64_t max_bytes);

}  // namespace hitchless::detail
