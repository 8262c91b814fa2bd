#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "trace/event.hpp"

namespace hitchless::detail {

/// The latest events, in memory of a fixed size. Any thread adds or reads, and none waits for
/// another: each slot has a stamp that tells a reader whether what it copied was whole.
class EventRing {
public:
    static constexpr std::size_t longest_text = 1024;

    /// Touches all its memory now, so that adding causes no page fault. At least 64 KiB.
    explicit EventRing(std::size_t bytes);

    /// Gives the event's id, which is never 0 or repeated. Longer text is cut. The event is lost if
    /// a thread that stalled a whole lap ago is still writing where it belongs.
    ProfileId add(const TraceEvent& event, std::string_view text) noexcept;

    /// In the order of their ids, without those that are being added or replaced meanwhile.
    std::vector<RecordedEvent> events() const;

    /// Relaxed: it guards no data.
    bool overflowed() const noexcept {
        return next_.load(std::memory_order_relaxed) > slots_.size();
    }

private:
    using Payload = std::array<std::uint64_t, 7>;

    /// An event is a first slot, and then as many as the rest of its text needs.
    enum class Part : std::uint8_t { being_written = 1, first, rest };

    struct alignas(64) Slot {
        std::atomic<std::uint64_t> stamp;
        std::array<std::atomic<std::uint64_t>, std::tuple_size_v<Payload>> words;
    };

    /// Grows with `position`, and is never 0, which marks a slot that was never used.
    static std::uint64_t stamp_of(std::uint64_t position, Part part) noexcept {
        return position * 4 + static_cast<std::uint64_t>(part);
    }

    void store(std::uint64_t position, Part part, const Payload& payload) noexcept;
    bool load(std::uint64_t position, Part part, Payload& payload) const noexcept;
    bool load_event(std::uint64_t position, RecordedEvent& event) const;

    std::vector<Slot> slots_;
    alignas(64) std::atomic<std::uint64_t> next_{0};
};

}  // namespace hitchless::detail
