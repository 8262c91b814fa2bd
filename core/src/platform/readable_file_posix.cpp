#include <algorithm>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/path_check.hpp"
#include "platform/posix_io.hpp"
#include "platform/readable_file.hpp"

namespace hitchless::platform {

Result<ReadableFile> ReadableFile::open(const std::string& path) {
    if (const Result<> valid = check_for_nul(path); !valid) return fail(valid.error());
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
    if (handle_ != no_handle) close(handle_);
}

Result<> ReadableFile::read(std::uint64_t offset, std::span<std::byte> destination) const {
    while (!destination.empty()) {
        const std::size_t size = std::min(destination.size(), largest_transfer);
        const ssize_t count = pread(handle_, destination.data(), size, static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return fail_with_errno();
        if (count == 0) return fail(ErrorCode::io, "the file shrank while it was being read");
        offset += static_cast<std::uint64_t>(count);
        destination = destination.subspan(static_cast<std::size_t>(count));
    }
    return {};
}

}  // namespace hitchless::platform
