#include "platform/win32.hpp"

#include <array>
#include <climits>
#include <system_error>

namespace hitchless::platform {

bool means_missing(DWORD error) noexcept {
    return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND ||
           error == ERROR_INVALID_NAME || error == ERROR_DIRECTORY;
}

bool means_unsupported(DWORD error) noexcept {
    constexpr DWORD file_system_limitation = 665;  // MinGW lacks ERROR_FILE_SYSTEM_LIMITATION.
    return error == ERROR_INVALID_PARAMETER || error == ERROR_INVALID_FUNCTION ||
           error == ERROR_NOT_SUPPORTED || error == ERROR_CALL_NOT_IMPLEMENTED ||
           error == file_system_limitation;
}

void throw_last_error(const char* call) {
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), call);
}

Failure fail_with(DWORD error) {
    std::array<wchar_t, 512> words{};
    const DWORD length = FormatMessageW(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
        nullptr, error, 0, words.data(), static_cast<DWORD>(words.size()), nullptr);
    std::string text = to_utf8({words.data(), length});
    text.erase(text.find_last_not_of(". \r\n") + 1);
    return fail(means_missing(error) ? ErrorCode::not_found : ErrorCode::io,
                text + " (Windows error " + std::to_string(error) + ')');
}

Result<> outcome_of(DWORD error) {
    if (error != ERROR_SUCCESS) return fail_with(error);
    return {};
}

Result<std::wstring> to_utf16(std::string_view text) {
    // UTF-16 never needs more units than UTF-8.
    std::wstring wide(text.size(), 0);
    const int size = static_cast<int>(std::min<std::size_t>(text.size(), INT_MAX));
    const int length =
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `size` bounds the text.
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data(), size, wide.data(), size);
    if (length == 0 && size != 0) return fail(ErrorCode::invalid_argument, "is not valid UTF-8");
    wide.resize(static_cast<std::size_t>(length));
    return wide;
}

std::string to_utf8(std::wstring_view text) {
    std::string narrow(3 * text.size(), 0);
    const int length =
        WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), narrow.data(),
                            static_cast<int>(narrow.size()), nullptr, nullptr);
    narrow.resize(static_cast<std::size_t>(length));
    return narrow;
}

Handle open_existing(const std::wstring& path, DWORD access, DWORD flags, DWORD sharing) noexcept {
    // Folders open only with backup semantics.
    HANDLE handle = CreateFileW(path.c_str(), access, sharing, nullptr, OPEN_EXISTING,
                                flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

Result<> write_all(HANDLE file, std::uint64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        OVERLAPPED position = at_offset(offset);
        const auto size = static_cast<DWORD>(std::min(bytes.size(), largest_transfer));
        DWORD count = 0;
        if (WriteFile(file, bytes.data(), size, &count, &position) == FALSE) {
            return fail_with(GetLastError());
        }
        if (count == 0) return fail(ErrorCode::io, "the device takes no more data");
        offset += count;
        bytes = bytes.subspan(count);
    }
    return {};
}

Result<std::wstring> identity_of(HANDLE folder) {
    BY_HANDLE_FILE_INFORMATION about{};
    if (GetFileInformationByHandle(folder, &about) == FALSE) return fail_with(GetLastError());
    return std::to_wstring(about.dwVolumeSerialNumber) + L'-' +
           std::to_wstring(std::uint64_t{about.nFileIndexHigh} << 32 | about.nFileIndexLow);
}

bool is_folder(const std::wstring& path) noexcept {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

Result<> for_each_entry(const std::wstring& folder,
                        const std::function<void(const WIN32_FIND_DATAW&)>& visit) {
    const std::wstring pattern = folder + (folder.ends_with(L'\\') ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry{};
    HANDLE search = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &entry,
                                     FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
    if (search == INVALID_HANDLE_VALUE) {
        const DWORD error = GetLastError();
        // An empty drive has not even "." to find.
        if (error == ERROR_FILE_NOT_FOUND && is_folder(folder)) return {};
        return fail_with(error);
    }
    const auto end_search = [](HANDLE handle) { FindClose(handle); };
    const std::unique_ptr<void, decltype(end_search)> ending(search);
    do {
        const std::wstring_view name = entry.cFileName;
        if (name != L"." && name != L"..") visit(entry);
    } while (FindNextFileW(search, &entry) != FALSE);
    if (const DWORD error = GetLastError(); error != ERROR_NO_MORE_FILES) return fail_with(error);
    return {};
}

}  // namespace hitchless::platform
