#pragma once

#include <atomic>
#include <optional>

#include <hitchless/core/detail/dispatch.hpp>
#include <hitchless/loaders/music.hpp>

#include "sound/recording.hpp"

namespace hitchless::detail::sound {

struct Track {
    Buffer file;
    std::unique_ptr<const Recording> recording;
};

/// The state of a `MusicStream`, whose methods these are, and the job that fills its ring.
///
/// The job runs on one worker at a time, until the ring is full, and the reader submits it again
/// when there is room for a chunk. A seek empties the ring, which the job may do only while the
/// reader is outside it. For that, each side writes its own flag (`reading_`, `seeks_asked_`) and
/// then reads the other's, so all atomics here are sequentially consistent.
class Playback final : Job {
public:
    Playback(std::shared_ptr<Dispatcher> dispatcher, std::shared_ptr<const Track> track,
             MusicOptions options) noexcept;

    /// Gives up the caller's ownership: the job deletes this.
    void close() noexcept;

    std::size_t read(std::span<Sample> samples) noexcept;
    void seek(std::uint64_t frame) noexcept;
    std::uint64_t position() const noexcept;
    bool buffering() const noexcept { return seeks_served_ != seeks_asked_; }
    std::uint64_t underruns() const noexcept { return underruns_; }
    bool finished() const noexcept { return !buffering() && ended_ && taken_ == written_; }
    std::optional<Error> error() const noexcept { return failed_ ? error_ : std::nullopt; }

private:
    static constexpr std::uint64_t closed = std::uint64_t{1} << 63;

    ~Playback() = default;

    void wake() noexcept;
    void run_on_worker() noexcept override;
    void abandon_on_worker() noexcept override;

    bool wants_chunk() const noexcept;
    std::uint64_t frame_after(std::uint64_t count) const noexcept;
    std::span<Sample> ring_from(std::uint64_t count, std::uint64_t max_frames) noexcept;
    std::size_t take(std::span<Sample> samples) noexcept;

    // The job's own.
    void fill() noexcept;
    void add_chunk() noexcept;
    Result<> prepare();
    Result<> decode_chunk();
    void fail_with(Error error) noexcept;

    const std::shared_ptr<Dispatcher> dispatcher_;
    const std::shared_ptr<const Track> track_;
    const MusicOptions options_;
    const Format format_;
    const std::size_t chunk_frames_;

    /// Calls of `wake` that the job has yet to answer, plus `closed`. Whoever raises it from zero
    /// submits the job.
    std::atomic<std::uint64_t> wakes_{0};

    std::atomic<std::uint64_t> seek_target_{0};
    std::atomic<std::uint64_t> seeks_asked_{0};
    std::atomic<std::uint64_t> seeks_served_{0};
    std::atomic<bool> reading_{false};

    // Frames since `origin_`, the frame that was last sought.
    std::atomic<std::uint64_t> origin_{0};
    std::atomic<std::uint64_t> written_{0};
    std::atomic<std::uint64_t> taken_{0};
    std::atomic<bool> ended_{false};  ///< Nothing more will be written until a seek.

    std::atomic<std::uint64_t> underruns_{0};
    std::atomic<bool> failed_{false};
    std::optional<Error> error_;  ///< Written once, before `failed_`.

    Buffer ring_;
    std::unique_ptr<Decoder> decoder_;
};

}  // namespace hitchless::detail::sound
