#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <windows.h>

#include <hitchless/core/error.hpp>

#include "platform/threads.hpp"

/// What the Windows sources share.
namespace hitchless::platform {

struct CloseWithSystem {
    void operator()(HANDLE handle) const noexcept { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseWithSystem>;

/// Lets others read, write, rename and delete what is open.
inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// The most that one call is asked to read or write. Network shares refuse much more.
inline constexpr std::size_t largest_transfer = std::size_t{16} << 20;

/// A Win32 error code as a failure, in the user's language.
Failure fail_with(DWORD error);

/// Success for `ERROR_SUCCESS`.
Result<> outcome_of(DWORD error);

/// Whether `error` says that nothing has the name, or could have it.
bool means_missing(DWORD error) noexcept;

/// Whether `error` says that the file system, or this version of Windows, lacks the feature.
bool means_unsupported(DWORD error) noexcept;

/// For a constructor, which the system has refused a resource.
[[noreturn]] void throw_last_error(const char* call);

/// The last error if a call has not `succeeded`, and otherwise `ERROR_SUCCESS`.
inline DWORD error_unless(BOOL succeeded) noexcept {
    return succeeded != FALSE ? DWORD{ERROR_SUCCESS} : GetLastError();
}

Result<std::wstring> to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

/// `absolute_path(path)` in the `\\?\` form, which has no limit of 260 characters.
Result<std::wstring> system_path(std::string_view path);

/// Opens a file or a folder that exists. Null on failure, which leaves the last error set.
Handle open_existing(const std::wstring& path, DWORD access, DWORD flags = 0,
                     DWORD sharing = share_all) noexcept;

/// Two paths to one folder give the same text.
Result<std::wstring> identity_of(HANDLE folder);

/// Whether `path` is a folder or a link to one. Does not check that a link leads anywhere.
bool is_folder(const std::wstring& path) noexcept;

/// Calls `visit` for each entry of the folder at the system path `folder`, except "." and "..".
Result<> for_each_entry(const std::wstring& folder,
                        const std::function<void(const WIN32_FIND_DATAW&)>& visit);

/// `file` was not opened for overlapped use.
Result<> write_all(HANDLE file, std::uint64_t offset, std::span<const std::byte> bytes);

inline OVERLAPPED at_offset(std::uint64_t offset) noexcept {
    OVERLAPPED position{};
    position.Offset = static_cast<DWORD>(offset);
    position.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return position;
}

/// Whether "access denied" may pass too. It is what replacing a file gives while that is open.
enum class Denial : bool { lasts, may_pass };

/// Repeats `attempt`, which returns an error code, for two seconds while another program is in its
/// way. Virus scanners, indexers and backup tools open each new file for a moment.
template <class Attempt>
DWORD patiently(Denial denial, Attempt attempt) {
    using namespace std::chrono_literals;
    for (Duration waited{};;) {
        const DWORD error = attempt();
        const bool in_the_way = error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION ||
                                error == ERROR_DELETE_PENDING ||
                                (error == ERROR_ACCESS_DENIED && denial == Denial::may_pass);
        if (!in_the_way || waited >= 2s) return error;
        const Duration pause = std::clamp<Duration>(waited, 1ms, 100ms);
        sleep_for(pause);
        waited += pause;
    }
}

}  // namespace hitchless::platform
