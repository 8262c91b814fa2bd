#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/future.hpp>
#include <hitchless/core/priority.hpp>

namespace hitchless {

class Runtime;

/// Trivially copyable, and so safe to write inside `co_await` on every compiler.
struct ReadOptions {
    std::uint64_t offset = 0;

    /// Exactly this many bytes: a file that ends sooner is an error. Empty reads to the end.
    std::optional<std::uint64_t> size{};

    /// A longer read is refused before anything is allocated.
    std::size_t max_bytes = std::size_t{1} << 31;

    Priority priority = Priority::normal;
};

/// Reads a regular file, or a range of it, on a worker. Paths are UTF-8. Any thread.
[[nodiscard("dropping the future cancels the read")]]
Future<Buffer> read_file(Runtime& runtime, std::string path, ReadOptions options = {});

/// The same read on the calling thread, for code that already runs on a worker.
Result<Buffer> read_file_blocking(const std::string& path, ReadOptions options = {},
                                  BufferAllocator& allocator = heap_allocator());

/// Replaces a file whole or not at all, as `AtomicFile` does, and makes its missing folders. It
/// blocks until the file is on the disk, so call it on a worker or in a tool.
Result<> write_file_blocking(const std::string& path, std::span<const std::byte> bytes);
Result<> write_file_blocking(const std::string& path, std::string_view text);

}  // namespace hitchless
