#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <hitchless/core/error.hpp>

namespace hitchless::platform {

/// `path` from the root, without "." parts or spare separators, so that it keeps its meaning when
/// the working folder changes. Reads no file. The separator is always `/`, and on Windows the root
/// is "C:/" or "//server/share".
Result<std::string> absolute_path(std::string_view path);

/// The folder that holds an `absolute_path`. Empty for the root.
std::string_view parent_of(std::string_view path) noexcept;

/// Where this user's programs keep their data. It may not exist yet.
Result<std::string> user_data_folder();

/// How the disk spells the `/`-separated `path` below `folder`, if that is not as given. Windows
/// and macOS open a file by other names than its own: in any letter case, or by a short alias.
std::optional<std::string> respelled(const std::string& folder, std::string_view path);

/// The name of the file, folder or link that `path` opens. Empty if there is none. Not on Linux.
std::string stored_name_of(const std::string& path);

}  // namespace hitchless::platform
