#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <hitchless/core/error.hpp>

namespace hitchless::fuzz {

using Seeds = std::vector<std::string>;

/// One parser. `run` aborts if the parser breaks its contract, and the sanitizers catch the rest.
struct Target {
    std::string_view name;
    void (*run)(std::string_view input);
    Seeds (*seeds)();
};

std::vector<Target> asset_targets();
std::vector<Target> stored_targets();
std::vector<Target> reply_targets();

inline std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

inline void require(bool holds, const char* promise) {
    if (holds) return;
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
}

/// Whether there is a value. An error must be one that blames the input.
template <class T>
bool accepted(const Result<T>& result) {
    if (result) return true;
    const ErrorCode code = result.error().code();
    require(code == ErrorCode::corrupt || code == ErrorCode::unsupported ||
                code == ErrorCode::too_large,
            result.error().message().c_str());
    return false;
}

}  // namespace hitchless::fuzz
