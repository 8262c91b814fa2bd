#include <array>
#include <cstdio>
#include <cstdlib>

#include <hitchless/core/error.hpp>

namespace hitchless {
namespace {

struct CodeText {
    std::string_view name;
    std::string stock_message;
};

const CodeText& text_of(ErrorCode code) {
    // Never destroyed, so that errors can be read from the destructors of a game's globals.
    static const auto& texts = *new std::array{
        CodeText{"cancelled", "cancelled"},
        CodeText{"timed_out", "timed out"},
        CodeText{"not_found", "not found"},
        CodeText{"invalid_argument", "invalid argument"},
        CodeText{"io", "input/output error"},
        CodeText{"corrupt", "damaged data"},
        CodeText{"unsupported", "not supported"},
        CodeText{"too_large", "too large"},
        CodeText{"exception", "an exception was thrown"},
    };
    return texts.at(static_cast<std::size_t>(code));
}

}  // namespace

std::string_view to_string(ErrorCode code) noexcept {
    return text_of(code).name;
}

Error::Error(ErrorCode code, std::string message)
    : code_(code), message_(std::make_shared<const std::string>(std::move(message))) {}

const std::string& Error::message() const noexcept {
    return message_ ? *message_ : text_of(code_).stock_message;
}

Error Error::about(std::string_view subject) const {
    return {code_, std::string(subject) + ": " + message()};
}

void detail::misuse(const char* message) noexcept {
    std::fprintf(stderr, "hitchless: %s\n", message);
    std::abort();
}

}  // namespace hitchless
