#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/error.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless {

class AssetFile;
class Runtime;

namespace detail::sound {
struct Track;
class Playback;
}  // namespace detail::sound

/// A WAV or Ogg Vorbis file that has been checked but stays encoded, for a `MusicStream` to play.
/// Copies share the file. Any number of threads may use one at once.
class Music {
public:
    int channels() const noexcept;
    int sample_rate() const noexcept;
    std::uint64_t frames() const noexcept;

    std::size_t memory_size() const noexcept;

    /// Fails as `decode_sound` does, but has no limit on length. Runs on the calling thread, which
    /// may be any.
    static Result<Music> open(Buffer file);

    /// The worker stage that `Assets` uses.
    static Result<Music> decode(AssetFile& file);

private:
    friend class MusicStream;
    explicit Music(std::shared_ptr<const detail::sound::Track> track) noexcept;

    std::shared_ptr<const detail::sound::Track> track_;
};

struct MusicOptions {
    /// Whether the last frame is followed, with no gap, by the frame `loop_start`.
    bool loop = false;
    std::uint64_t loop_start = 0;

    /// How much is kept decoded, up to 32 MiB. It must outlast the longest time for which every
    /// worker is inside some other job.
    Duration look_ahead = std::chrono::seconds(10);
};

/// One playing of a `Music`. Workers decode ahead into a ring that an audio callback reads; the
/// main thread takes no part, and need not tick. Any thread may call any method at any time, except
/// that `read` is for one thread at a time. None but the constructor locks, allocates or waits.
class MusicStream {
public:
    /// Starts to decode. The stream may outlive both arguments.
    MusicStream(Runtime& runtime, const Music& music, MusicOptions options = {});
    MusicStream(const MusicStream&) = delete;
    MusicStream& operator=(const MusicStream&) = delete;

    /// Take the stream away from the audio callback first. Its memory is freed on a worker.
    ~MusicStream();

    /// Fills `samples` with the next frames, in the form that `Sound` has, and with silence where
    /// there are none. Returns the number of frames that came from the music.
    std::size_t read(std::span<std::int16_t> samples) noexcept;

    /// Goes on from exactly `frame`, or from the end if that is past it, also once finished.
    void seek(std::uint64_t frame) noexcept;

    /// The frame that `read` will give next.
    std::uint64_t position() const noexcept;

    /// True at first and after a seek, until a worker has begun to fill the ring. Meanwhile `read`
    /// gives silence, which is no underrun.
    bool buffering() const noexcept;

    /// The calls of `read` that fell short because the workers were late.
    std::uint64_t underruns() const noexcept;

    /// Whether `read` has given its last frame, at the end of the music or because of an error.
    bool finished() const noexcept;

    /// Why decoding has stopped for good, if it has: `cancelled` means that the runtime is gone.
    /// What was decoded before still plays.
    std::optional<Error> error() const noexcept;

private:
    detail::sound::Playback* playback_;
};

}  // namespace hitchless
