#include "platform/win32_names.hpp"

#include <cstring>
#include <vector>

namespace hitchless::platform {
namespace {

// FileDispositionInfoEx, FileRenameInfoEx and their flags, which MinGW's headers hide.
constexpr auto posix_delete_class = static_cast<FILE_INFO_BY_HANDLE_CLASS>(21);
constexpr auto posix_rename_class = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
constexpr DWORD delete_or_replace = 0x1;
constexpr DWORD posix_semantics = 0x2;

/// Windows denies replacing or deleting a read-only file, so that mark is lifted for `change`.
template <class Change>
DWORD even_if_read_only(const std::wstring& path, Change change) {
    const DWORD error = change();
    if (error != ERROR_ACCESS_DENIED) return error;
    const DWORD marks = GetFileAttributesW(path.c_str());
    constexpr DWORD read_only = FILE_ATTRIBUTE_READONLY;
    if ((marks & (read_only | FILE_ATTRIBUTE_DIRECTORY)) != read_only) return error;
    SetFileAttributesW(path.c_str(), (marks & ~read_only) | FILE_ATTRIBUTE_NORMAL);
    const DWORD again = change();
    if (again != ERROR_SUCCESS) SetFileAttributesW(path.c_str(), marks);
    return again;
}

DWORD replace_as_posix(const std::wstring& from, const std::wstring& to) {
    // Writing through makes NTFS put the rename on the disk before it returns.
    const Handle file =
        open_existing(from, DELETE, FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_WRITE_THROUGH);
    if (!file) return GetLastError();
    FILE_RENAME_INFO head{};
    head.Flags = delete_or_replace | posix_semantics;
    head.FileNameLength = static_cast<DWORD>(to.size() * sizeof(wchar_t));
    std::vector<std::byte> request(sizeof head + head.FileNameLength);
    constexpr std::size_t name_offset = offsetof(FILE_RENAME_INFO, FileName);
    std::memcpy(request.data(), &head, name_offset);
    std::memcpy(request.data() + name_offset, to.data(), head.FileNameLength);
    return error_unless(SetFileInformationByHandle(file.get(), posix_rename_class, request.data(),
                                                   static_cast<DWORD>(request.size())));
}

}  // namespace

DWORD replace_file(const std::wstring& from, const std::wstring& to) {
    return even_if_read_only(to, [&] {
        const DWORD error = replace_as_posix(from, to);
        if (!means_unsupported(error)) return error;
        return error_unless(MoveFileExW(from.c_str(), to.c_str(),
                                        MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
    });
}

DWORD delete_file(const std::wstring& path, DWORD sharing) {
    return even_if_read_only(path, [&] {
        const Handle file = open_existing(path, DELETE, FILE_FLAG_OPEN_REPARSE_POINT, sharing);
        if (!file) return GetLastError();
        DWORD flags = delete_or_replace | posix_semantics;
        const DWORD error = error_unless(
            SetFileInformationByHandle(file.get(), posix_delete_class, &flags, sizeof flags));
        if (!means_unsupported(error)) return error;
        FILE_DISPOSITION_INFO on_close{TRUE};
        return error_unless(SetFileInformationByHandle(file.get(), FileDispositionInfo, &on_close,
                                                       sizeof on_close));
    });
}

}  // namespace hitchless::platform
