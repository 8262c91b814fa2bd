#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/error.hpp>

namespace hitchless {

class AssetFile;

/// A file that would decode to more than this is refused as `too_large`, before it is decoded.
struct SoundLimits {
    std::size_t max_bytes = std::size_t{256} << 20;  ///< 25 minutes of stereo at 44.1 kHz.
};

/// A whole sound, decoded: signed 16-bit samples, with the channels of each frame side by side in
/// WAV order (left, right, centre, low frequency, back, side). Move-only.
/// Any number of threads may read one at once.
class Sound {
public:
    static constexpr int max_channels = 64;
    static constexpr int max_sample_rate = 768'000;

    int channels() const noexcept { return channels_; }

    /// Frames per second.
    int sample_rate() const noexcept { return sample_rate_; }

    std::size_t frames() const noexcept {
        return samples().size() / static_cast<std::size_t>(channels_);
    }

    std::span<const std::int16_t> samples() const noexcept {
        return {reinterpret_cast<const std::int16_t*>(samples_.data()),
                samples_.size() / sizeof(std::int16_t)};
    }

    std::size_t memory_size() const noexcept { return samples_.memory_size(); }

    /// The worker stage that `Assets` uses, and that a game's loader for its mixer can reuse.
    static Result<Sound> decode(AssetFile& file);

private:
    friend Result<Sound> decode_sound(std::span<const std::byte> file, BufferAllocator& allocator,
                                      SoundLimits limits);
    Sound(int channels, int sample_rate, Buffer samples) noexcept;

    int channels_;
    int sample_rate_;
    Buffer samples_;
};

/// Decodes a WAV or Ogg Vorbis file, told apart by content. Fails with `corrupt`, `unsupported` or
/// `too_large` and a message that gives the cause. The samples come from `allocator`. Runs on the
/// calling thread, which may be any.
Result<Sound> decode_sound(std::span<const std::byte> file,
                           BufferAllocator& allocator = heap_allocator(), SoundLimits limits = {});

}  // namespace hitchless
