#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/file_system.hpp"
#include "platform/paths.hpp"
#include "platform/posix_io.hpp"

namespace hitchless::platform {
namespace {

class Descriptor {
public:
    explicit Descriptor(int number) noexcept : number_(number) {}
    Descriptor(const std::string& path, int flags, mode_t mode = 0) noexcept
        : number_(uninterrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC, mode); })) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    ~Descriptor() {
        if (valid()) ::close(number_);
    }

    bool valid() const noexcept { return number_ >= 0; }
    int get() const noexcept { return number_; }
    int release() noexcept { return std::exchange(number_, -1); }

private:
    int number_;
};

int lock(const Descriptor& descriptor, int operation) {
    return uninterrupted([&] { return flock(descriptor.get(), operation); });
}

/// Whether `path` is merely a folder that nobody has made yet. A file in its way, or a link to a
/// drive that is not mounted, is not that.
bool leads_to_a_folder(std::string_view path) {
    for (; !path.empty(); path = parent_of(path)) {
        const std::string name(path);
        struct stat status{};
        if (lstat(name.c_str(), &status) != 0) continue;
        return stat(name.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
    }
    return true;
}

class PosixFile final : public WritableFile {
public:
    PosixFile(Descriptor file, Descriptor in_use) noexcept
        : file_(std::move(file)), in_use_(std::move(in_use)) {}

    Result<> write(std::uint64_t offset, std::span<const std::byte> bytes) override {
        return write_all(file_.get(), offset, bytes);
    }

    Result<> sync() override { return checked(sync_descriptor(file_.get())); }

    Result<> close() override {
        // An interrupted close has still released the descriptor.
        if (::close(file_.release()) != 0 && errno != EINTR) return fail_with_errno();
        return {};
    }

private:
    Descriptor file_;
    Descriptor in_use_;  // A duplicate, which keeps the lock after `close`.
};

class PosixLock final : public FolderLock {
public:
    explicit PosixLock(Descriptor folder) noexcept : folder_(std::move(folder)) {}

    // Closing alone would leave the lock with any child that was forked meanwhile.
    ~PosixLock() override { lock(folder_, LOCK_UN); }

private:
    Descriptor folder_;
};

}  // namespace

Result<ReadableFile> FileSystem::open(const std::string& path) {
    Result<ReadableFile> file = ReadableFile::open(path);
    struct stat status{};
    if (file || lstat(path.c_str(), &status) != 0) return file;
    return fail(ErrorCode::io, file.error().message());
}

Result<std::unique_ptr<WritableFile>> FileSystem::create(const std::string& path,
                                                         const std::string& target) {
    struct stat old{};
    const bool replaces = stat(target.c_str(), &old) == 0;
    if (replaces && !S_ISREG(old.st_mode)) return fail(ErrorCode::io, "is not a regular file");
    const mode_t mode = replaces ? old.st_mode & 0777 : 0666;
    while (true) {
        Descriptor file(path, O_WRONLY | O_CREAT | O_EXCL, mode);
        if (!file.valid()) return fail_with_errno();
        // Either fails only on a file system that lacks the feature.
        if (replaces) fchmod(file.get(), mode);
        lock(file, LOCK_EX);
        // `remove_if_unused` may have come between creating and locking.
        if (access(path.c_str(), F_OK) != 0 && errno == ENOENT) continue;
        Descriptor in_use(fcntl(file.get(), F_DUPFD_CLOEXEC, 0));
        if (!in_use.valid()) return fail_with_errno();
        return std::make_unique<PosixFile>(std::move(file), std::move(in_use));
    }
}

Result<> FileSystem::rename(const std::string& from, const std::string& to) {
    return checked(::rename(from.c_str(), to.c_str()));
}

Result<> FileSystem::remove(const std::string& path) {
    if (unlink(path.c_str()) != 0 && errno != ENOENT) return fail_with_errno();
    return {};
}

void FileSystem::remove_if_unused(const std::string& path) {
    const Descriptor file(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY);
    if (file.valid() && lock(file, LOCK_SH | LOCK_NB) == 0) unlink(path.c_str());
}

Result<> FileSystem::make_folders(const std::string& path) {
    const auto made = [&] { return mkdir(path.c_str(), 0700) == 0 || errno == EEXIST; };
    if (made()) return {};
    if (errno != ENOENT || parent_of(path).empty()) return fail_with_errno();
    return make_folders(std::string(parent_of(path))).and_then([&] {
        return checked(made() ? 0 : -1);
    });
}

Result<> FileSystem::sync_folder(const std::string& folder) {
    const Descriptor descriptor(folder, O_RDONLY | O_DIRECTORY);
    if (descriptor.valid() && sync_descriptor(descriptor.get()) == 0) return {};
    const bool no_way = descriptor.valid() ? errno == EINVAL || errno == ENOTSUP || errno == EROFS
                                           : errno == EACCES || errno == EPERM;
    return checked(no_way ? 0 : -1);
}

Result<std::vector<std::string>> FileSystem::names_in(const std::string& folder) {
    const auto close_stream = [](DIR* stream) { closedir(stream); };
    const std::unique_ptr<DIR, decltype(close_stream)> stream(opendir(folder.c_str()));
    if (!stream) return fail_with_errno();
    std::vector<std::string> names;
    for (errno = 0; const dirent* entry = readdir(stream.get()); errno = 0) {
        const std::string_view name = entry->d_name;
        if (name != "." && name != "..") names.emplace_back(name);
    }
    if (errno != 0) return fail_with_errno();
    return names;
}

Result<std::unique_ptr<FolderLock>> FileSystem::try_lock(const std::string& folder) {
    Descriptor descriptor(folder, O_RDONLY | O_DIRECTORY);
    if (!descriptor.valid()) {
        Failure failure = fail_with_errno();
        if (leads_to_a_folder(folder)) return failure;
        return fail(ErrorCode::io, failure.value().message());
    }
    if (lock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
    return std::make_unique<PosixLock>(std::move(descriptor));
}

}  // namespace hitchless::platform
