#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace hitchless::detail {

/// Such as "line 3, column 14", for the character that follows the UTF-8 text `before`. Both count
/// from 1, and columns count characters, as an editor does.
inline std::string position_after(std::string_view before) {
    const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    return "line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
           std::to_string(std::ranges::count_if(line, starts_character) + 1);
}

}  // namespace hitchless::detail
