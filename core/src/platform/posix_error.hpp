#pragma once

#include <cerrno>
#include <system_error>

#include <hitchless/core/error.hpp>

namespace hitchless::platform {

/// The error in `errno`.
inline Failure fail_with_errno() {
    const int number = errno;
    const bool missing = number == ENOENT || number == ENOTDIR;
    return fail(missing ? ErrorCode::not_found : ErrorCode::io,
                std::generic_category().message(number));
}

}  // namespace hitchless::platform
