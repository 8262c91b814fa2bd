#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <hitchless/core/detail/intrusive_list.hpp>
#include <hitchless/core/priority.hpp>

namespace hitchless::detail {

/// One first-in, first-out list per priority.
template <class T>
class PriorityLanes {
public:
    IntrusiveList<T>& operator[](Priority priority) noexcept { return lanes_[index_of(priority)]; }

    /// Bit `n` is set if the lane of priority `n` has an item.
    unsigned occupied() const noexcept {
        unsigned mask = 0;
        for (std::size_t lane = 0; lane < priority_count; ++lane) {
            mask |= lanes_[lane].empty() ? 0U : 1U << lane;
        }
        return mask;
    }

    void append(PriorityLanes& other) noexcept {
        for (std::size_t lane = 0; lane < priority_count; ++lane) {
            lanes_[lane].append(other.lanes_[lane]);
        }
    }

private:
    std::array<IntrusiveList<T>, priority_count> lanes_;
};

/// Chooses the highest occupied lane, except that a lane passed over `patience` times goes next.
class LanePicker {
public:
    static constexpr std::uint8_t patience = 16;

    /// `occupied` must not be 0.
    Priority pick(unsigned occupied) noexcept {
        std::optional<std::size_t> chosen;
        for (std::size_t lane = priority_count; lane-- > 0;) {
            if ((occupied >> lane & 1U) == 0) continue;
            if (!chosen || passed_over_[lane]++ >= patience) chosen = lane;
        }
        passed_over_[*chosen] = 0;
        return static_cast<Priority>(*chosen);
    }

private:
    std::array<std::uint8_t, priority_count> passed_over_{};
};

}  // namespace hitchless::detail
