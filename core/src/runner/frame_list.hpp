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
    /// Adds `strand` at the end, or updates its slot after its innermost frame has changed.
    void keep(Strand& strand) {
        if (strand.frame_slot != Strand::no_slot) {
            handles_[strand.frame_slot] = strand.innermost->handle;
            return;
        }
        const auto slot = static_cast<std::uint32_t>(handles_.size());
        strands_.push_back(&strand);
        handles_.push_back(strand.innermost->handle);
        strand.frame_slot = slot;
    }

    void remove(Strand& strand) noexcept {
        if (strand.frame_slot == Strand::no_slot) return;
        handles_[strand.frame_slot] = nullptr;
        strand.frame_slot = Strand::no_slot;
        ++holes_;
    }

    /// Fixes which slots are due in this tick. Moves slots, so no strand may be running.
    void begin_tick() noexcept {
        if (holes_ * 16 > handles_.size()) close_holes();
        due_ = handles_.size();
    }

    std::size_t due() const noexcept { return due_; }

    /// Null in a slot that was left.
    std::coroutine_handle<> handle(std::size_t slot) const noexcept { return handles_[slot]; }
    Strand& strand(std::size_t slot) const noexcept { return *strands_[slot]; }

private:
    void close_holes() noexcept {
        std::uint32_t kept = 0;
        for (std::size_t slot = 0; kept + holes_ < handles_.size(); ++slot) {
            if (!handles_[slot]) continue;
            handles_[kept] = handles_[slot];
            strands_[kept] = strands_[slot];
            strands_[kept]->frame_slot = kept;
            ++kept;
        }
        handles_.resize(kept);
        strands_.resize(kept);
        holes_ = 0;
    }

    // Two arrays, so that a tick reads as few bytes as it can.
    std::vector<std::coroutine_handle<>> handles_;
    std::vector<Strand*> strands_;
    std::size_t due_ = 0;
    std::size_t holes_ = 0;
};

}  // namespace hitchless::detail
