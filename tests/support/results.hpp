#pragma once

#include <ostream>
#include <string_view>

#include <gtest/gtest.h>

#include <hitchless/core/error.hpp>

namespace hitchless::test {

template <class T>
testing::AssertionResult succeeded(const Result<T>& result) {
    if (result) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "failed with: " << result.error().message();
}

/// Whether `result` is an error with `code` whose message contains each of `words`.
template <class T, class... Words>
testing::AssertionResult failed_with(const Result<T>& result, ErrorCode code,
                                     const Words&... words) {
    if (result) return testing::AssertionFailure() << "it succeeded";
    const Error& error = result.error();
    if (error.code() == code && ((error.message().find(words) != std::string::npos) && ...)) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << to_string(error.code()) << ": " << error.message();
}

}  // namespace hitchless::test
