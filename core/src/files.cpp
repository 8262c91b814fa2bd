#include <hitchless/core/atomic_file.hpp>
#include <hitchless/core/files.hpp>
#include <hitchless/core/runtime.hpp>

#include "platform/file_system.hpp"
#include "platform/paths.hpp"
#include "platform/readable_file.hpp"

namespace hitchless {
namespace {

Result<Buffer> read_range(const platform::ReadableFile& file, const ReadOptions& options,
                          BufferAllocator& allocator) {
    using std::to_string;
    if (options.offset > file.size() || options.size > file.size() - options.offset) {
        return fail(ErrorCode::invalid_argument, "the range at byte " + to_string(options.offset) +
                                                     " runs past the end of the file, which has " +
                                                     to_string(file.size()) + " bytes");
    }
    const std::uint64_t size = options.size.value_or(file.size() - options.offset);
    Result<Buffer> buffer = allocate_for_file(size, options.max_bytes, allocator);
    if (!buffer) return buffer;
    if (const Result<> read = file.read(options.offset, buffer->bytes()); !read) {
        return fail(read.error());
    }
    return buffer;
}

}  // namespace

Result<Buffer> read_file_blocking(const std::string& path, ReadOptions options,
                                  BufferAllocator& allocator) {
    const Result<platform::ReadableFile> file = platform::ReadableFile::open(path);
    Result<Buffer> buffer = file ? read_range(*file, options, allocator) : fail(file.error());
    if (!buffer) return fail(buffer.error().about(path));
    return buffer;
}

Result<> write_file_blocking(const std::string& path, std::span<const std::byte> bytes) {
    const Result<> folder = platform::absolute_path(path).and_then([](const std::string& file) {
        return platform::native_file_system().make_folders(std::string(platform::parent_of(file)));
    });
    if (!folder) return fail(folder.error().about(path));
    Result<AtomicFile> file = AtomicFile::create(path);
    if (!file) return fail(file.error());
    return file->append(bytes).and_then([&] { return file->commit(); });
}

Result<> write_file_blocking(const std::string& path, std::string_view text) {
    return write_file_blocking(path, std::as_bytes(std::span(text)));
}

Future<Buffer> read_file(Runtime& runtime, std::string path, ReadOptions options) {
    auto read = [path = std::move(path), options, &allocator = runtime.buffers()] {
        return read_file_blocking(path, options, allocator);
    };
    return runtime.run(std::move(read), options.priority);
}

}  // namespace hitchless
