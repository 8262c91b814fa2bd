#pragma once

#include <exception>
#include <type_traits>
#include <utility>

#include <hitchless/core/error.hpp>

namespace hitchless::detail {

/// Carries a failure of the disk out of a `Store`'s call, and no further.
struct Halt : std::exception {
    explicit Halt(Error cause) noexcept : error(std::move(cause)) {}
    Error error;
};

/// The value, or else halts.
template <class T>
T must(Result<T> result) {
    if (!result) throw Halt(result.error());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace hitchless::detail
