#include "platform/claimed_file.hpp"
#include "platform/win32.hpp"

namespace hitchless::platform {
namespace {

class WindowsClaimedFile final : public ClaimedFile {
public:
    explicit WindowsClaimedFile(Handle file) noexcept : file_(std::move(file)) {}

    Result<> write(std::uint64_t offset, std::span<const std::byte> bytes) override {
        return write_all(file_.get(), offset, bytes);
    }

    Result<> truncate(std::uint64_t size) override {
        FILE_END_OF_FILE_INFO end{};
        end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
        return outcome_of(error_unless(
            SetFileInformationByHandle(file_.get(), FileEndOfFileInfo, &end, sizeof end)));
    }

    Result<> sync() override { return outcome_of(error_unless(FlushFileBuffers(file_.get()))); }

private:
    Handle file_;
};

}  // namespace

Result<std::unique_ptr<ClaimedFile>> ClaimedFile::try_open(const std::string& path) {
    const Result<std::wstring> name = system_path(path);
    if (!name) return fail(name.error());
    // The claim is that writing is not shared.
    HANDLE opened = CreateFileW(name->c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                nullptr, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (opened == INVALID_HANDLE_VALUE) {
        const DWORD error = GetLastError();
        if (error == ERROR_SHARING_VIOLATION) return nullptr;
        return fail_with(error);
    }
    Handle file(opened);
    if (GetFileType(opened) != FILE_TYPE_DISK) return fail(ErrorCode::io, "is not a regular file");
    return std::make_unique<WindowsClaimedFile>(std::move(file));
}

}  // namespace hitchless::platform
