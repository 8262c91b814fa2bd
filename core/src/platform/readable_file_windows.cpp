#include "platform/readable_file.hpp"
#include "platform/win32.hpp"

namespace hitchless::platform {

Result<ReadableFile> ReadableFile::open(const std::string& path) {
    if (path.empty()) return fail_with(ERROR_PATH_NOT_FOUND);
    const Result<std::wstring> name = system_path(path);
    if (!name) return fail(name.error());
    Handle handle;
    const DWORD error = patiently(Denial::lasts, [&] {
        // Overlapped, since Windows serves the calls on any other handle one at a time.
        handle = open_existing(*name, GENERIC_READ, FILE_FLAG_OVERLAPPED);
        return error_unless(handle != nullptr);
    });
    if (error != ERROR_SUCCESS) return fail_with(error);

    ReadableFile file(handle.release());
    if (GetFileType(file.handle_) != FILE_TYPE_DISK) {
        return fail(ErrorCode::io, "is not a regular file");
    }
    FILE_STANDARD_INFO about{};
    if (GetFileInformationByHandleEx(file.handle_, FileStandardInfo, &about, sizeof about) ==
        FALSE) {
        return fail_with(GetLastError());
    }
    if (about.Directory != FALSE) return fail(ErrorCode::not_found, "is a folder, not a file");
    file.size_ = static_cast<std::uint64_t>(about.EndOfFile.QuadPart);
    return file;
}

ReadableFile::~ReadableFile() {
    if (handle_ != no_handle) CloseHandle(handle_);
}

Result<> ReadableFile::read(std::uint64_t offset, std::span<std::byte> destination) const {
    // Without an event of its own, a thread could be woken by the end of another's read.
    const Handle done(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    if (!done) return fail_with(GetLastError());
    while (!destination.empty()) {
        DWORD count = 0;
        const DWORD error = patiently(Denial::lasts, [&] {
            OVERLAPPED request = at_offset(offset);
            request.hEvent = done.get();
            const auto size = static_cast<DWORD>(std::min(destination.size(), largest_transfer));
            const DWORD started =
                error_unless(ReadFile(handle_, destination.data(), size, nullptr, &request));
            if (started != ERROR_SUCCESS && started != ERROR_IO_PENDING) return started;
            return error_unless(GetOverlappedResult(handle_, &request, &count, TRUE));
        });
        if (error != ERROR_SUCCESS && error != ERROR_HANDLE_EOF) return fail_with(error);
        if (count == 0) return fail(ErrorCode::io, "the file shrank while it was being read");
        offset += count;
        destination = destination.subspan(count);
    }
    return {};
}

}  // namespace hitchless::platform
