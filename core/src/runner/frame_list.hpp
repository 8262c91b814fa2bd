#pragma once

#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <hitchless/core/detail/strand.hpp>

namespace hitchless::detail {

/// The strands that resume in the next tick. One that awaits the next frame again keeps its slot
/// untouched, so resuming it costs little more than the bare call.
class FrameList {
public:
    struct Slot {
        std::coroutine_handle<> handle;
        Strand* strand;  ///< Null in a slot that was left.
    };

    /// Adds `strand` at the end, or updates its slot after its innermost frame has changed.
    void keep(Strand& strand) {
        if (strand.frame_slot != Strand::no_slot) {
            slots_[strand.frame_slot].handle = strand.innermost->handle;
            return;
        }
        const auto slot = static_cast<std::uint32_t>(slots_.size());
        slots_.emplace_back() = {strand.innermost->handle, &strand};
        strand.frame_slot = slot;
    }

    void remove(Strand& strand) noexcept {
        if (strand.frame_slot == Strand::no_slot) return;
        slots_[strand.frame_slot].strand = nullptr;
        strand.frame_slot = Strand::no_slot;
        ++holes_;
    }

    /// Fixes which slots are due in this tick. Moves slots, so no strand may be running.
    void begin_tick() noexcept {
        if (holes_ * 16 > slots_.size()) close_holes();
        due_ = slots_.size();
    }

    std::size_t due() const noexcept { return due_; }
    Slot operator[](std::size_t index) const noexcept { return slots_[index]; }

private:
    void close_holes() noexcept {
        std::uint32_t kept = 0;
        for (const Slot& slot : slots_) {
            if (slot.strand == nullptr) continue;
            slot.strand->frame_slot = kept;
            slots_[kept++] = slot;
        }
        slots_.erase(slots_.begin() + kept, slots_.end());
        holes_ = 0;
    }

    std::vector<Slot> slots_;
    std::size_t due_ = 0;
    std::size_t holes_ = 0;
};

}  // namespace hitchless::detail
