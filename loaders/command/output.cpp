#include "output.hpp"

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include <nlohmann/json.hpp>

#include "paths.hpp"
#include "platform/terminal.hpp"

namespace hitchless::command {

std::string printable(std::string_view text) {
    std::string shown;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto code = static_cast<unsigned char>(text[at]);
        // U+0080 to U+009F are control characters too.
        const bool two_byte_control =
            code == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
        if (two_byte_control) code = static_cast<unsigned char>(text[++at]);
        if (two_byte_control || code < 0x20 || code == 0x7F) {
            std::array<char, 5> escape{};
            std::snprintf(escape.data(), escape.size(), "\\x%02x", code);
            shown += escape.data();
        } else {
            shown += text[at];
        }
    }
    return shown;
}

Exit report(const Error& error) {
    std::fprintf(stderr, "hitchless: %s\n", printable(error.message()).c_str());
    return Exit::failure;
}

bool holds_something_else(const std::string& output, std::string_view signature) {
    const std::filesystem::path path = detail::native_path(output);
    std::error_code ignored;
    if (std::filesystem::is_other(path, ignored)) return true;
    if (!std::filesystem::is_regular_file(path, ignored)) return false;
    std::string start(signature.size(), '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(start.data(), std::ssize(start));
    return !file.is_open() || (file.gcount() > 0 && start != signature);
}

void print_json(const nlohmann::ordered_json& json) {
    std::puts(json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
}

ProgressBar::ProgressBar() : visible_(platform::is_terminal(stderr)) {}

ProgressBar::~ProgressBar() {
    if (visible_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(std::size_t done, std::size_t total) {
    const auto now = std::chrono::steady_clock::now();
    if (!visible_ || total == 0 || now < next_draw_) return;
    next_draw_ = now + std::chrono::milliseconds(50);
    constexpr std::size_t width = 40;
    std::string bar(done * width / total, '#');
    bar.resize(width, '.');
    std::fprintf(stderr, "\r[%s] %zu/%zu", bar.c_str(), done, total);
}

}  // namespace hitchless::command
