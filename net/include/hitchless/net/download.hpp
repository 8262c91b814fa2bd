#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <hitchless/core/future.hpp>

namespace hitchless {

/// Trivially copyable, and so safe to write inside `co_await` on every compiler.
struct DownloadOptions {
    /// The file's SHA-256 as 64 hexadecimal digits, copied by the call. A file with another is
    /// `corrupt` and is not published.
    std::optional<std::string_view> sha256{};

    /// Waits for the disk before publishing, so that not even a power cut leaves part of a file.
    bool sync = true;
};

namespace detail {

/// Relaxed throughout: the numbers are only shown.
struct DownloadProgress {
    std::atomic<std::uint64_t> received{0};
    std::atomic<std::uint64_t> total{0};  ///< 0 while it is not known.
};

}  // namespace detail

/// The future of a download, and its progress. Main thread.
class Download : public Future<> {
public:
    Download(Future<> future, std::shared_ptr<const detail::DownloadProgress> progress) noexcept
        : Future<>(std::move(future)), progress_(std::move(progress)) {}

    /// Counts what an earlier run left. It falls if the download has to start over.
    std::uint64_t received() const noexcept {
        return progress_->received.load(std::memory_order_relaxed);
    }

    /// Empty until the server has told the size, which it may never do.
    std::optional<std::uint64_t> total() const noexcept;

    /// From 0 to 1. It is 0 while the size is not known, and 1 once the download has succeeded.
    float fraction() const noexcept;

private:
    std::shared_ptr<const detail::DownloadProgress> progress_;
};

}  // namespace hitchless
