#include "remote/order_queue.hpp"

#include <algorithm>

namespace hitchless::detail::remote {
namespace {

/// The bytes that one request will ask for.
class Stretch {
public:
    Stretch(const Order& order, OrderQueue::Merging merging) noexcept
        : merging_(merging),
          file_size_(order.request.file_size),
          first_(order.request.offset),
          end_(order.end()),
          wanted_(order.request.size) {}

    bool grow(const Order& order) noexcept {
        const std::uint64_t first = std::min(first_, order.request.offset);
        const std::uint64_t end = std::max(end_, order.end());
        const std::uint64_t touching = end_ - first_ + order.request.size;
        const std::uint64_t gap = end - first - std::min(end - first, touching);
        const std::uint64_t wanted = wanted_ + order.request.size;
        if (order.request.file_size != file_size_ || gap > merging_.max_gap ||
            std::max(end - first, wanted) > merging_.max_size ||
            gaps_ + gap - std::min(gaps_ + gap, wanted) > merging_.max_gap) {
            return false;
        }
        first_ = first;
        end_ = end;
        wanted_ = wanted;
        gaps_ += gap;
        return true;
    }

private:
    OrderQueue::Merging merging_;
    std::uint64_t file_size_;
    std::uint64_t first_;
    std::uint64_t end_;
    std::uint64_t wanted_;
    std::uint64_t gaps_ = 0;
};

}  // namespace

void OrderQueue::add(Order& order) {
    order.sequence = ++sequence_;
    may_have_copies_ |= order.request.has_copy;
    Lane& lane = lanes_[index_of(order.priority)];
    lane.by_age.emplace(age_of(order), &order);
    if (order.is_range()) lane.by_offset.emplace(place_of(order), &order);
}

bool OrderQueue::remove(Order& order) noexcept {
    if (order.sequence == 0) return false;
    Lane& lane = lanes_[index_of(order.priority)];
    lane.by_offset.erase(place_of(order));
    lane.by_age.erase(age_of(order));
    order.sequence = 0;
    return true;
}

std::vector<Ref<Order>> OrderQueue::take(Priority priority, Merging merging) {
    const Lane& lane = lanes_[index_of(priority)];
    const Ref<Order> oldest = lane.by_age.begin()->second;
    std::vector<Ref<Order>> orders =
        oldest->is_range() ? with_neighbours(lane, *oldest, merging) : std::vector{oldest};
    for (const Ref<Order>& order : orders) remove(*order);
    return orders;
}

std::vector<Ref<Order>> OrderQueue::with_neighbours(const Lane& lane, const Order& order,
                                                    Merging merging) {
    Stretch stretch(order, merging);
    auto first = lane.by_offset.find(place_of(order));
    auto end = std::next(first);
    while (end != lane.by_offset.end() && stretch.grow(*end->second)) ++end;
    while (first != lane.by_offset.begin() && stretch.grow(*std::prev(first)->second)) --first;
    std::vector<Ref<Order>> orders;
    for (; first != end; ++first) orders.emplace_back(first->second);
    return orders;
}

std::vector<Ref<Order>> OrderQueue::take_all() {
    return take_each([](const Order&) { return true; });
}

std::vector<Ref<Order>> OrderQueue::take_those_with_copies() {
    if (!std::exchange(may_have_copies_, false)) return {};
    return take_each([](const Order& order) { return order.request.has_copy; });
}

std::vector<Ref<Order>> OrderQueue::take_each(bool (*matches)(const Order&)) {
    std::vector<Ref<Order>> orders;
    for (const Lane& lane : lanes_) {
        for (const auto& [age, order] : lane.by_age) {
            if (matches(*order)) orders.push_back(order);
        }
    }
    for (const Ref<Order>& order : orders) remove(*order);
    return orders;
}

}  // namespace hitchless::detail::remote
