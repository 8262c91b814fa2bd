#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <tl/expected.hpp>

namespace hitchless {

enum class ErrorCode : std::uint8_t {
    cancelled,         ///< Cancelled, dropped by its producer, or cut short by shutdown.
    timed_out,         ///< A deadline passed first.
    not_found,         ///< No such file, asset or slot.
    invalid_argument,  ///< The request itself is wrong, such as a path that leaves its mount.
    io,                ///< The operating system refused or failed.
    corrupt,           ///< The data is damaged.
    unsupported,       ///< The data is of a kind or version that this build does not read.
    too_large,         ///< Past a stated limit, or past the memory that is left.
    exception,         ///< The game's code threw.
    offline,           ///< The server could not be reached, or the connection broke.
    tls,               ///< The server's certificate, or the secure connection, was refused.
    status,            ///< The server answered with a failure: see `Error::status`.
    unauthorized,      ///< The server does not accept the player's credentials.
    conflict,          ///< A conditional write lost to another writer.
    rejected,          ///< The server refuses this for good, so a retry cannot help.
};

/// The enumerator's own name, such as "not_found".
std::string_view to_string(ErrorCode code) noexcept;

/// An expected failure. Immutable, cheap to copy, and safe to share between threads.
class Error {
public:
    /// An error with the code's stock message. Does not allocate.
    explicit Error(ErrorCode code) noexcept : code_(code) {}
    Error(ErrorCode code, std::string message);

    /// An error with the code `status`.
    static Error from_status(int status, std::string message);

    ErrorCode code() const noexcept { return code_; }

    /// The HTTP status, such as 404, if the code is `status`. Otherwise 0.
    int status() const noexcept { return status_; }

    /// Names the path or URL, where there is one, and the cause.
    const std::string& message() const noexcept;

    /// The same error, reading "`subject`: cause".
    [[nodiscard]] Error about(std::string_view subject) const;

private:
    ErrorCode code_;
    int status_ = 0;
    std::shared_ptr<const std::string> message_;
};

template <class T = void>
using Result = tl::expected<T, Error>;

/// Converts to a failed `Result` of any type.
using Failure = tl::unexpected<Error>;

inline Failure fail(Error error) {
    return Failure(std::move(error));
}

inline Failure fail(ErrorCode code) {
    return fail(Error(code));
}

inline Failure fail(ErrorCode code, std::string message) {
    return fail(Error(code, std::move(message)));
}

namespace detail {

template <class T>
inline constexpr bool is_result = false;
template <class T>
inline constexpr bool is_result<Result<T>> = true;

template <class T>
struct ValueOfResult {
    using Type = T;
};
template <class T>
struct ValueOfResult<Result<T>> {
    using Type = T;
};

/// `T` for both `T` and `Result<T>`, so that results never nest.
template <class T>
using ValueOf = typename ValueOfResult<T>::Type;

/// Prints `message` and aborts. For calls that break a documented rule and cannot be served.
[[noreturn]] void misuse(const char* message) noexcept;

}  // namespace detail
}  // namespace hitchless
