#include "platform/file_system.hpp"
#include "platform/paths.hpp"
#include "platform/win32.hpp"
#include "platform/win32_names.hpp"

namespace hitchless::platform {
namespace {

/// Whether anything has the name, even a link that leads nowhere.
bool is_taken(std::string_view path) {
    const Result<std::wstring> name = system_path(path);
    return name && GetFileAttributesW(name->c_str()) != INVALID_FILE_ATTRIBUTES;
}

Result<Handle> open_folder(std::string_view path) {
    return system_path(path).and_then([](const std::wstring& name) -> Result<Handle> {
        Handle folder = open_existing(name, FILE_READ_ATTRIBUTES);
        if (!folder) return fail_with(GetLastError());
        if (!is_folder(name)) return fail_with(ERROR_DIRECTORY);
        return folder;
    });
}

/// Whether `path` is merely a folder that nobody has made yet. A file in its way, or a drive that
/// is not there, is not that.
bool leads_to_a_folder(std::string_view path) {
    while (!path.empty() && !is_taken(path)) path = parent_of(path);
    return !path.empty() && open_folder(path);
}

/// Takes `name` in `folder` for as long as the handle lives; null if it is taken. The claim is a
/// named kernel object, since Windows cannot lock a folder, and an open file is in others' way.
Result<Handle> claim(std::string_view folder, std::string_view name) {
    const Result<std::wstring> identity =
        open_folder(folder).and_then([](const Handle& open) { return identity_of(open.get()); });
    const Result<std::wstring> wide_name = to_utf16(name);
    if (!identity || !wide_name) return fail((identity ? wide_name : identity).error());
    std::wstring title = LR"(Global\hitchless-)" + *identity + L'-' + *wide_name;
    title.resize(std::min<std::size_t>(title.size(), MAX_PATH - 1));
    SetLastError(ERROR_SUCCESS);
    Handle event(CreateEventW(nullptr, TRUE, FALSE, title.c_str()));
    const DWORD error = GetLastError();
    // Access is denied to the claim of another user.
    if (error == ERROR_ALREADY_EXISTS || error == ERROR_ACCESS_DENIED) return Handle();
    if (!event) return fail_with(error);
    return event;
}

Result<Handle> claim_file(const std::string& path) {
    return absolute_path(path).and_then([](const std::string& full) {
        return claim(parent_of(full), full.substr(full.rfind('/') + 1));
    });
}

/// Who may use the file at `path`. Empty on a file system that does not keep that.
std::vector<std::byte> access_list_of(const std::wstring& path) {
    DWORD size = 0;
    GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    std::vector<std::byte> list(size);
    if (GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size) ==
        FALSE) {
        list.clear();
    }
    return list;
}

Result<Handle> create_like(const std::wstring& path, const std::wstring& target) {
    DWORD marks = GetFileAttributesW(target.c_str());
    std::vector<std::byte> access_list;
    if (marks == INVALID_FILE_ATTRIBUTES) {
        marks = 0;
    } else if ((marks & FILE_ATTRIBUTE_DIRECTORY) != 0) {
        return fail(ErrorCode::io, "is not a regular file");
    } else {
        access_list = access_list_of(target);
    }
    marks &= FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_ENCRYPTED;
    SECURITY_ATTRIBUTES security{sizeof security,
                                 access_list.empty() ? nullptr : access_list.data(), FALSE};
    HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, share_all, &security, CREATE_NEW,
                              marks | FILE_ATTRIBUTE_ARCHIVE, nullptr);
    if (file == INVALID_HANDLE_VALUE) return fail_with(GetLastError());
    return Handle(file);
}

class WindowsFile final : public WritableFile {
public:
    WindowsFile(Handle file, Handle in_use) noexcept
        : in_use_(std::move(in_use)), file_(std::move(file)) {}

    Result<> write(std::uint64_t offset, std::span<const std::byte> bytes) override {
        return write_all(file_.get(), offset, bytes);
    }

    Result<> sync() override { return outcome_of(error_unless(FlushFileBuffers(file_.get()))); }
    Result<> close() override { return outcome_of(error_unless(CloseHandle(file_.release()))); }

private:
    Handle in_use_;
    Handle file_;
};

class WindowsLock final : public FolderLock {
public:
    explicit WindowsLock(Handle held) noexcept : held_(std::move(held)) {}

private:
    Handle held_;
};

}  // namespace

Result<ReadableFile> FileSystem::open(const std::string& path) {
    Result<ReadableFile> file = ReadableFile::open(path);
    if (file || !is_taken(path)) return file;
    return fail(ErrorCode::io, file.error().message());
}

Result<std::unique_ptr<WritableFile>> FileSystem::create(const std::string& path,
                                                         const std::string& target) {
    const Result<std::wstring> name = system_path(path);
    const Result<std::wstring> target_name = system_path(target);
    if (!name || !target_name) return fail((name ? target_name : name).error());
    Result<Handle> in_use = claim_file(path);
    if (!in_use) return fail(in_use.error());
    if (!*in_use) return fail_with(ERROR_FILE_EXISTS);
    Result<Handle> file = create_like(*name, *target_name);
    if (!file) return fail(file.error());
    return std::make_unique<WindowsFile>(std::move(*file), std::move(*in_use));
}

Result<> FileSystem::rename(const std::string& from, const std::string& to) {
    const Result<std::wstring> old_name = system_path(from);
    const Result<std::wstring> new_name = system_path(to);
    if (!old_name || !new_name) return fail((old_name ? new_name : old_name).error());
    return outcome_of(
        patiently(Denial::may_pass, [&] { return replace_file(*old_name, *new_name); }));
}

Result<> FileSystem::remove(const std::string& path) {
    return system_path(path).and_then([](const std::wstring& name) -> Result<> {
        if (is_folder(name)) return fail(ErrorCode::io, "is a folder, not a file");
        const DWORD error =
            patiently(Denial::may_pass, [&] { return delete_file(name, share_all); });
        return outcome_of(means_missing(error) ? DWORD{ERROR_SUCCESS} : error);
    });
}

void FileSystem::remove_if_unused(const std::string& path) {
    const Result<std::wstring> name = system_path(path);
    const Result<Handle> unused = claim_file(path);
    // Sharing nothing also spares a file that another computer is writing.
    if (name && unused && *unused && !is_folder(*name)) delete_file(*name, 0);
}

Result<> FileSystem::make_folders(const std::string& path) {
    return absolute_path(path).and_then([&](const std::string& full) -> Result<> {
        if (is_taken(full)) return {};
        const std::string parent(parent_of(full));
        if (parent.empty()) return fail(ErrorCode::io, "the drive or share cannot be reached");
        if (Result<> made = FileSystem::make_folders(parent); !made) return made;
        return system_path(full).and_then([](const std::wstring& name) {
            const DWORD error = error_unless(CreateDirectoryW(name.c_str(), nullptr));
            return outcome_of(error == ERROR_ALREADY_EXISTS ? DWORD{ERROR_SUCCESS} : error);
        });
    });
}

Result<> FileSystem::sync_folder(const std::string& folder) {
    return system_path(folder).and_then([](const std::wstring& name) {
        const Handle handle = open_existing(name, GENERIC_WRITE);
        const DWORD error = error_unless(handle && FlushFileBuffers(handle.get()) != FALSE);
        const bool no_way = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION ||
                            error == ERROR_WRITE_PROTECT || error == ERROR_INVALID_HANDLE ||
                            means_unsupported(error);
        return outcome_of(no_way ? DWORD{ERROR_SUCCESS} : error);
    });
}

Result<std::vector<std::string>> FileSystem::names_in(const std::string& folder) {
    std::vector<std::string> names;
    const auto add = [&](const WIN32_FIND_DATAW& entry) {
        names.push_back(to_utf8(entry.cFileName));
    };
    return system_path(folder)
        .and_then([&](const std::wstring& name) { return for_each_entry(name, add); })
        .map([&] { return std::move(names); });
}

Result<std::unique_ptr<FolderLock>> FileSystem::try_lock(const std::string& folder) {
    Result<Handle> held = claim(folder, "");
    if (held && !*held) return nullptr;
    if (held) return std::make_unique<WindowsLock>(std::move(*held));
    if (leads_to_a_folder(folder)) return fail(held.error());
    return fail(ErrorCode::io, held.error().message());
}

}  // namespace hitchless::platform
