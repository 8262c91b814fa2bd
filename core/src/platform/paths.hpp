#pragma once

#include <string>
#include <string_view>

#include <hitchless/core/error.hpp>

namespace hitchless::platform {

/// `path` from the root, without "." parts or spare separators, so that it keeps its meaning when
/// the working folder changes. Reads no file.
Result<std::string> absolute_path(std::string_view path);

/// The folder that holds an `absolute_path`. Empty for the root.
std::string_view parent_of(std::string_view path) noexcept;

/// Where this user's programs keep their data. It may not exist yet.
Result<std::string> user_data_folder();

}  // namespace hitchless::platform
