#pragma once

#include <string>
#include <string_view>

namespace hitchless::detail {

/// Appends any bytes as a JSON string, quotes and all. A byte that is not part of valid UTF-8
/// becomes the four characters `\xNN`, so that two such names stay different.
void append_json_string(std::string& json, std::string_view text);

}  // namespace hitchless::detail
