#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "http/stream.hpp"

namespace hitchless::detail {

/// The network thread's half of a download. It checks that each response continues the file, and
/// cuts the body into blocks for a worker. While the worker is behind, the body is paused.
class DownloadReceiver final : public HttpReceiver {
public:
    struct Start {
        std::uint64_t offset = 0;
        std::string validator;  ///< Of the bytes before `offset`.
        std::uint64_t max_bytes = 0;
        bool has_hash = false;
        bool may_resume = true;
        std::string path;
    };

    /// What has happened since the worker last looked, in this order.
    struct News {
        std::optional<std::string> restart;  ///< The file begins again, with this validator.
        std::vector<Buffer> blocks;
        std::optional<Result<>> outcome;
        bool paused = false;
        bool cut_short = false;       ///< Less came than was announced.
        bool asked_for_rest = false;  ///< The file is, or was to be, joined from several responses.
    };

    /// `wake` is called on the network thread when there is news after `rest`.
    DownloadReceiver(Start start, std::shared_ptr<BufferAllocator> buffers,
                     std::shared_ptr<DownloadProgress> progress, std::function<void()> wake);

    /// Before the request starts. Makes `headers` ask for what is missing.
    void ask_for_rest(HttpHeaders& headers);

    /// Worker.
    News take_news();

    /// Worker. False if there is news already, for which it will not be woken.
    bool rest();

private:
    Result<> on_head(StreamHead head) override;
    Result<Flow> on_body(std::span<const std::byte> bytes) override;
    Retry on_broken(HttpHeaders& headers) override;
    void on_end(Result<> outcome) noexcept override;

    Result<> continue_with(const StreamHead& head);
    Result<> begin_with(const StreamHead& head);
    void tell_worker(std::unique_lock<std::mutex> lock);

    Start position_;
    std::optional<std::uint64_t> total_;
    std::uint64_t furthest_ = 0;
    bool asked_for_rest_ = false;
    bool asking_for_rest_ = false;
    Buffer block_;
    std::shared_ptr<BufferAllocator> buffers_;
    std::shared_ptr<DownloadProgress> progress_;
    std::function<void()> wake_;

    std::mutex mutex_;  // Held only to pass blocks, never while they are filled or written.
    News news_;
    bool has_news_ = false;
    bool resting_ = false;
};

}  // namespace hitchless::detail
