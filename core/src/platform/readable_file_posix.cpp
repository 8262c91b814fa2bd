#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/posix_error.hpp"
#include "platform/readable_file.hpp"

namespace hitchless::platform {

Result<ReadableFile> ReadableFile::open(const std::string& path) {
    if (path.find('\0') != std::string::npos) {
        return fail(ErrorCode::invalid_argument, "a path cannot hold a NUL character");
    }
    int descriptor = -1;
    do {
        descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    } while (descriptor < 0 && errno == EINTR);
    if (descriptor < 0) return fail_with_errno();

    ReadableFile file(descriptor);
    struct stat status{};
    if (fstat(descriptor, &status) != 0) return fail_with_errno();
    if (S_ISDIR(status.st_mode)) return fail(ErrorCode::not_found, "is a folder, not a file");
    if (!S_ISREG(status.st_mode)) return fail(ErrorCode::io, "is not a regular file");
    file.size_ = static_cast<std::uint64_t>(status.st_size);
    return file;
}

ReadableFile::~ReadableFile() {
    if (descriptor_ >= 0) close(descriptor_);
}

Result<> ReadableFile::read(std::uint64_t offset, std::span<std::byte> destination) const {
    while (!destination.empty()) {
        const ssize_t count =
            pread(descriptor_, destination.data(), destination.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return fail_with_errno();
        if (count == 0) return fail(ErrorCode::io, "the file shrank while it was being read");
        offset += static_cast<std::uint64_t>(count);
        destination = destination.subspan(static_cast<std::size_t>(count));
    }
    return {};
}

}  // namespace hitchless::platform
