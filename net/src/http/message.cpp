#include <hitchless/net/http_message.hpp>

#include "http/fields.hpp"

namespace hitchless {

std::string escape_url_component(std::string_view text) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    // Escaped dots are how a request tells these from a ".." that the game's own code wrote.
    const bool moves = text == "." || text == "..";
    std::string escaped;
    escaped.reserve(text.size());
    for (const char letter : text) {
        const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                           (letter >= '0' && letter <= '9') || letter == '-' || letter == '_' ||
                           letter == '~' || (letter == '.' && !moves);
        const std::size_t byte = static_cast<unsigned char>(letter);
        if (plain) {
            escaped += letter;
        } else {
            escaped += {'%', digits[byte >> 4], digits[byte & 15]};
        }
    }
    return escaped;
}

void HttpHeaders::set(std::string name, std::string value) {
    remove(name);
    add(std::move(name), std::move(value));
}

void HttpHeaders::remove(std::string_view name) {
    std::erase_if(fields_, [&](const Field& field) {
        return detail::equal_ignoring_case(field.first, name);
    });
}

std::optional<std::string_view> HttpHeaders::find(std::string_view name) const noexcept {
    for (const Field& field : fields_) {
        if (detail::equal_ignoring_case(field.first, name)) return field.second;
    }
    return std::nullopt;
}

HttpBody::HttpBody(std::string text) {
    auto owner = std::make_shared<const std::string>(std::move(text));
    bytes_ = std::as_bytes(std::span(*owner));
    owner_ = std::move(owner);
}

HttpBody::HttpBody(Buffer bytes) : HttpBody(std::make_shared<const Buffer>(std::move(bytes))) {}

HttpBody::HttpBody(std::shared_ptr<const Buffer> bytes) noexcept {
    if (bytes) bytes_ = bytes->bytes();
    owner_ = std::move(bytes);
}

}  // namespace hitchless
