#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <hitchless/core/source.hpp>

namespace hitchless::detail {

/// A source, and behind it all that were mounted earlier. The chain never changes, so a load keeps
/// the mounts that it began with and workers walk them without a lock. For workers.
class Mount {
public:
    /// `on_open` runs on a worker, once `source` has opened and before anything is read from it.
    Mount(std::shared_ptr<Source> source, std::shared_ptr<Mount> earlier,
          std::function<void(Source&)> on_open);

    /// Whichever job first needs the source opens it.
    const Result<>& open();

    /// From the latest mount that has the file, stopping before `end`. Empty if none has it.
    std::optional<Result<StoredFile>> read(const std::string& path, std::size_t max_bytes,
                                           BufferAllocator& allocator, const Mount* end = nullptr);

    /// Why `read` found nothing: where it looked, which mounts failed, and any near miss.
    Error explain_missing(const std::string& path);

    /// Sorted, each once. A mount that failed to open has no files.
    Result<std::vector<std::string>> list(const std::string& folder);

private:
    std::shared_ptr<Source> source_;
    std::shared_ptr<Mount> earlier_;
    std::function<void(Source&)> on_open_;
    std::once_flag opening_;
    Result<> opened_;
};

}  // namespace hitchless::detail
