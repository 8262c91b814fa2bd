#include "net/support/seen_request.hpp"

#include <cctype>
#include <cstddef>
#include <cstdlib>

namespace hitchless::test {
namespace {

/// Removes and returns what stands before `end`.
std::string_view take_until(std::string_view& text, std::string_view end) {
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(taken.size());
    if (!text.empty()) text.remove_prefix(end.size());
    return taken;
}

}  // namespace

std::string SeenRequest::header(std::string_view name) const {
    for (const auto& [key, value] : headers) {
        if (key == name) return value;
    }
    return {};
}

std::optional<SeenRequest> take_request(std::string& stream) {
    const std::size_t head_size = stream.find("\r\n\r\n");
    if (head_size == std::string::npos) return std::nullopt;

    std::string_view head(stream.data(), head_size);
    SeenRequest request;
    request.method = take_until(head, " ");
    request.target = take_until(head, " ");
    take_until(head, "\r\n");
    while (!head.empty()) {
        std::string_view line = take_until(head, "\r\n");
        std::string name(take_until(line, ":"));
        for (char& letter : name) {
            letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        }
        while (line.starts_with(' ')) line.remove_prefix(1);
        request.headers.emplace_back(std::move(name), line);
    }

    const std::size_t start = head_size + 4;
    const std::size_t size = std::strtoull(request.header("content-length").c_str(), nullptr, 10);
    if (stream.size() - start < size) return std::nullopt;
    request.body = stream.substr(start, size);
    stream.erase(0, start + size);
    return request;
}

std::string to_wire(const SeenRequest& request) {
    std::string wire = request.method + " " + request.target + " HTTP/1.1\r\n";
    for (const auto& [name, value] : request.headers) {
        // The body follows at once, and an interim reply would pass for the answer.
        if (name != "expect") wire.append(name).append(": ").append(value).append("\r\n");
    }
    return wire.append("\r\n").append(request.body);
}

}  // namespace hitchless::test
