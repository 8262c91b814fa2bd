#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

namespace windward {

using Milliseconds = std::chrono::duration<float, std::milli>;

constexpr std::chrono::nanoseconds frame_period{1'000'000'000 / 60};

struct Frame {
    enum class Kind : std::uint8_t { streaming_flight, blocking_flight, boss_fight, other };

    bool late() const { return total > frame_period; }

    Kind kind;
    Milliseconds update;  ///< The tick, and any blocking on loads.
    Milliseconds total;   ///< From when the frame was due until it was drawn.
};

class FrameLog {
public:
    void add(Frame frame) { frames_.push_back(frame); }

    /// Up to `count` frames, oldest first.
    std::span<const Frame> latest(std::size_t count) const;

    /// Prints a row for each kind of frame but `other`.
    void print_report() const;

private:
    std::vector<Frame> frames_;
};

}  // namespace windward
