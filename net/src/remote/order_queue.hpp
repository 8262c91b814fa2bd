#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "remote/order.hpp"

namespace hitchless::detail::remote {

/// The orders that wait for a request, by priority and then by age. Not thread-safe.
class OrderQueue {
public:
    struct Merging {
        std::uint64_t max_gap = 0;
        std::uint64_t max_size = 0;
    };

    void add(Order& order);

    /// False if it was not queued. The caller holds a reference.
    bool remove(Order& order) noexcept;

    bool empty(Priority priority) const noexcept {
        return lanes_[index_of(priority)].by_age.empty();
    }

    /// The first order of that priority. If it is a range, then its neighbours too, by offset.
    /// Gaps between them add up to no more than `max_gap` plus what is wanted.
    std::vector<Ref<Order>> take(Priority priority, Merging merging);

    std::vector<Ref<Order>> take_all();
    std::vector<Ref<Order>> take_those_with_copies();

private:
    using Age = std::pair<bool, std::uint64_t>;
    using Place = std::pair<std::uint64_t, std::uint64_t>;

    struct Lane {
        std::map<Age, Ref<Order>> by_age;
        std::map<Place, Order*> by_offset;
    };

    static Age age_of(const Order& order) noexcept {
        return {!order.continues_a_load, order.sequence};
    }
    static Place place_of(const Order& order) noexcept {
        return {order.request.offset, order.sequence};
    }
    static std::vector<Ref<Order>> with_neighbours(const Lane& lane, const Order& order,
                                                   Merging merging);

    std::vector<Ref<Order>> take_each(bool (*matches)(const Order&));

    std::array<Lane, priority_count> lanes_;
    std::uint64_t sequence_ = 0;
    bool may_have_copies_ = false;
};

}  // namespace hitchless::detail::remote
