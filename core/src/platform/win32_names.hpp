#pragma once

#include <string>

#include "platform/win32.hpp"

/// One try at changing a file's name, as POSIX would where the file system can. Paths are system
/// paths, and the result is an error code.
namespace hitchless::platform {

/// Atomic. NTFS replaces a file that is open; others deny it until the file is closed.
DWORD replace_file(const std::wstring& from, const std::wstring& to);

/// NTFS frees the name at once; others keep it until the file is closed. `sharing` is what other
/// handles to the file may be doing.
DWORD delete_file(const std::wstring& path, DWORD sharing);

}  // namespace hitchless::platform
