#include "engine/frame_log.hpp"

#include <algorithm>
#include <cstdio>

namespace windward {
namespace {

void print_row(const char* name, Frame::Kind kind, std::vector<Frame> frames) {
    std::erase_if(frames, [&](const Frame& frame) { return frame.kind != kind; });
    if (frames.empty()) return;
    const auto percentile = [&](Milliseconds Frame::* time, std::size_t percent) {
        std::ranges::sort(frames, {}, time);
        return (frames[(frames.size() - 1) * percent / 100].*time).count();
    };
    const std::ptrdiff_t late = std::ranges::count_if(frames, &Frame::late);
    std::printf("%-18s %6zu %5td %9.1f %7.1f %7.1f %12.2f %7.2f\n", name, frames.size(), late,
                percentile(&Frame::total, 50), percentile(&Frame::total, 99),
                percentile(&Frame::total, 100), percentile(&Frame::update, 99),
                percentile(&Frame::update, 100));
}

}  // namespace

std::span<const Frame> FrameLog::latest(std::size_t count) const {
    return std::span(frames_).last(std::min(count, frames_.size()));
}

void FrameLog::print_report() const {
    std::puts(
        "\n                                      whole frame, ms         update, ms\n"
        "                   frames  late    median     p99   worst          p99   worst");
    print_row("Flight, streaming", Frame::Kind::streaming_flight, frames_);
    print_row("Flight, blocking", Frame::Kind::blocking_flight, frames_);
    print_row("Boss fight", Frame::Kind::boss_fight, frames_);
}

}  // namespace windward
