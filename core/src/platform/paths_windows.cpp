#include "platform/path_check.hpp"
#include "platform/paths.hpp"
#include "platform/win32.hpp"

// These need <windows.h> first.
#include <knownfolders.h>
#include <shlobj.h>

namespace hitchless::platform {
namespace {

constexpr std::wstring_view verbatim = LR"(\\?\)";
constexpr std::wstring_view verbatim_share = LR"(\\?\UNC\)";

/// Of "C:/" or "//server/share" at the start of an `absolute_path`.
std::size_t root_length(std::string_view path) noexcept {
    if (!path.starts_with("//")) return std::min<std::size_t>(path.size(), 3);
    const std::size_t share = path.find('/', 2);
    if (share == std::string_view::npos) return path.size();
    return std::min(path.find('/', share + 1), path.size());
}

/// `path` as every Windows program reads it: `C:\folder\name` or `\\server\share\name`.
Result<std::wstring> full_path(std::string_view path) {
    Result<std::wstring> given = check_path(path).and_then([&] { return to_utf16(path); });
    if (!given) return given;
    std::wstring full(MAX_PATH, 0);
    for (bool fits = false; !fits;) {
        const DWORD length =
            GetFullPathNameW(given->c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr);
        if (length == 0) return fail_with(GetLastError());
        fits = length < full.size();
        full.resize(length);
    }
    if (full.starts_with(verbatim_share)) {
        full.replace(0, verbatim_share.size(), LR"(\\)");
    } else if (full.starts_with(verbatim) && full.find(LR"(:\)") == verbatim.size() + 1) {
        full.erase(0, verbatim.size());
    }
    // "CON" and "C:\folder\NUL" have become such paths too. Opening a device may block or act.
    const bool on_volume = full.starts_with(LR"(\\?\Volume{)");
    if (full.starts_with(LR"(\\.\)") || (full.starts_with(verbatim) && !on_volume)) {
        // Not found, so that an earlier mount can still supply "aux.png".
        return fail(ErrorCode::not_found, "is not a file: Windows takes this name for a device");
    }
    if (full[0] >= L'a' && full[0] <= L'z') full[0] -= L'a' - L'A';
    if (full.size() > 3 && full.ends_with(L'\\')) full.pop_back();
    return full;
}

}  // namespace

Result<std::string> absolute_path(std::string_view path) {
    return full_path(path).map([](const std::wstring& full) {
        std::string result = to_utf8(full);
        std::ranges::replace(result, '\\', '/');
        return result;
    });
}

Result<std::wstring> system_path(std::string_view path) {
    return full_path(path).map([](std::wstring full) {
        if (!full.starts_with(LR"(\\)")) return full.insert(0, verbatim);
        // The root folder of a share or a volume has a separator after it.
        if (std::ranges::count(full, L'\\') == 3) full += L'\\';
        return full.starts_with(verbatim) ? full : full.replace(0, 2, verbatim_share);
    });
}

std::string_view parent_of(std::string_view path) noexcept {
    const std::size_t root = root_length(path);
    const std::size_t slash = path.rfind('/');
    if (path.size() == root || slash == std::string_view::npos) return {};
    return path.substr(0, std::max(slash, root));
}

Result<std::string> user_data_folder() {
    // Not the roaming folder, which domains copy at each sign-in: caches and databases go here too.
    wchar_t* folder = nullptr;
    const HRESULT status =
        SHGetKnownFolderPath(FOLDERID_LocalAppData, KF_FLAG_DONT_VERIFY, nullptr, &folder);
    const auto release = [](wchar_t* text) { CoTaskMemFree(text); };
    const std::unique_ptr<wchar_t, decltype(release)> releasing(folder);
    if (SUCCEEDED(status)) return absolute_path(to_utf8(folder));
    return fail(ErrorCode::io, "this user has no data folder: " +
                                   fail_with(static_cast<DWORD>(status)).value().message());
}

std::string stored_name_of(const std::string& path) {
    const Result<std::wstring> name = system_path(path);
    // These would be wildcards, and no file has them in its name.
    if (!name || name->find_first_of(LR"(*?<>")", verbatim.size()) != std::wstring::npos) return {};
    WIN32_FIND_DATAW entry{};
    HANDLE search =
        FindFirstFileExW(name->c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch, nullptr, 0);
    if (search == INVALID_HANDLE_VALUE) return {};
    FindClose(search);
    return to_utf8(entry.cFileName);
}

}  // namespace hitchless::platform
