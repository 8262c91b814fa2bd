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
        CodeText{"offline", "the server cannot be reached"},
        CodeText{"tls", "the secure connection failed"},
        CodeText{"status", "the server answered with a failure"},
        CodeText{"unauthorized", "not signed in"},
        CodeText{"conflict", "changed by another writer"},
        CodeText{"rejected", "refused by the server"},
    };
    return texts.at(static_cast<std::size_t>(code));
}

}  // namespace

std::string_view to_string(ErrorCode code) noexcept {
    return text_of(code).name;
}

Error::Error(ErrorCode code, std::string message)
    : code_(code), message_(std::make_shared<const std::string>(std::move(message))) {}

Error Error::from_status(int status, std::string message) {
    Error error(ErrorCode::status, std::move(message));
    error.status_ = status;
    return error;
}

const std::string& Error::message() const noexcept {
    return message_ ? *message_ : text_of(code_).stock_message;
}

Error Error::about(std::string_view subject) const {
    Error error(code_, std::string(subject) + ": " + message());
    error.status_ = status_;
    return error;
}

void detail::misuse(const char* message) noexcept {
    std::fprintf(stderr, "hitchless: %s\n", message);
    std::abort();
}

}  // namespace hitchless
