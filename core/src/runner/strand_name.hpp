#pragma once

#include <string_view>

#include <hitchless/core/detail/strand.hpp>

namespace hitchless::detail {

/// `function` as a person would say it.
std::string_view display_name(const char* function) noexcept;

inline std::string_view display_name(const Strand& strand) noexcept {
    return display_name(strand.name);
}

/// Gives a strand that still has its coroutine's name a copy of `name`, unless that is empty.
void set_name(Strand& strand, std::string_view name);

}  // namespace hitchless::detail
