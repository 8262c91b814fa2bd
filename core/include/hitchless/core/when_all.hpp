#pragma once

#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/branches.hpp>

namespace hitchless {
namespace detail {

/// `Items`, or nothing when no operand gives a value, in a `Result` when one can fail.
template <Failures failures, class Items, class... Operands>
using AllOf = ResultIf<
    (can_fail<failures, Operands> || ...),
    std::conditional_t<(std::is_void_v<ValueFrom<failures, Operands>> && ...), void, Items>>;

template <class Operand, class Item>
void give_back(Operand& operand, std::optional<Item>& slot) {
    if constexpr (requires { operand.put_back(std::move(*slot)); }) {
        if (slot) operand.put_back(std::move(*slot));
    }
}

// Last first, so that the items of one channel keep their order.
template <class... Operands, class Slots>
void give_back(std::tuple<Operands...>& operands, Slots& slots) {
    [&]<std::size_t... index>(std::index_sequence<index...>) {
        [[maybe_unused]] constexpr std::size_t last = sizeof...(index) - 1;
        (detail::give_back(std::get<last - index>(operands), std::get<last - index>(slots)), ...);
    }(std::index_sequence_for<Operands...>());
}

template <class Operand, class Slots>
void give_back(PooledVector<Operand>& operands, Slots& slots) {
    for (std::size_t left = operands.size(); left > 0; --left) {
        detail::give_back(operands[left - 1], slots[left - 1]);
    }
}

/// The values that a join has so far. If it is cut short, those from channels go back there.
template <class Operands, class Slots>
class Gathered {
public:
    Gathered(Operands& operands, Slots& slots) noexcept : operands_(operands), slots_(slots) {}
    Gathered(const Gathered&) = delete;
    Gathered& operator=(const Gathered&) = delete;
    ~Gathered() {
        if (!kept_) detail::give_back(operands_, slots_);
    }

    void keep() noexcept { kept_ = true; }

private:
    Operands& operands_;
    Slots& slots_;
    bool kept_ = false;
};

template <class Outcome, class Collect>
Outcome all_of(const Branches& branches, Collect collect) {
    if constexpr (is_result<Outcome>) {
        if (branches.failure()) return fail(*branches.failure());
    }
    if constexpr (std::is_void_v<ValueOf<Outcome>>) {
        return Outcome();
    } else {
        return collect();
    }
}

template <Failures failures, class... Operands,
          class Items = std::tuple<ItemFrom<failures, Operands>...>,
          class Outcome = AllOf<failures, Items, Operands...>>
Task<Outcome> join_all(std::tuple<Operands...> operands) {
    ItemSlots<failures, Operands...> slots;
    Gathered gathered(operands, slots);
    Branches branches(co_await ThisStrand(), Ending::all);
    branches.add_each<failures>(operands, slots);
    co_await branches;
    if (!branches.failure()) gathered.keep();
    co_return all_of<Outcome>(branches, [&] {
        return std::apply([](auto&... slot) { return Items(std::move(*slot)...); }, slots);
    });
}

template <Failures failures, class Operand, class Item = ItemFrom<failures, Operand>,
          class Outcome = AllOf<failures, PooledVector<Item>, Operand>>
Task<Outcome> join_all(PooledVector<Operand> operands) {
    PooledVector<std::optional<Item>> slots(operands.size());
    Gathered gathered(operands, slots);
    Branches branches(co_await ThisStrand(), Ending::all);
    for (std::size_t index = 0; index < operands.size(); ++index) {
        branches.add<failures>(operands[index], slots[index]);
    }
    co_await branches;
    if (!branches.failure()) gathered.keep();
    co_return all_of<Outcome>(branches, [&] {
        PooledVector<Item> items;
        items.reserve(slots.size());
        for (std::optional<Item>& slot : slots) items.push_back(std::move(*slot));
        return items;
    });
}

}  // namespace detail

/// A task that awaits all of `work` side by side. Takes any mix of awaitables, or one range.
///
/// It gives their values in order, as a `std::tuple` or for a range a `PooledVector`, and nothing
/// if none has a value. If one of them gives a `Result`, so does the whole, and the values are
/// bare. The first to fail or throw ends it: the others are cancelled before it returns.
///
/// A future or task handle that is passed as a variable is only watched, and goes on when the
/// combinator no longer waits for it. A temporary is handed over, and is then cancelled.
template <class... Work>
    requires detail::Joinable<Work...>
[[nodiscard("a task does nothing until it is awaited or spawned")]] auto when_all(Work&&... work) {
    return detail::combined<Work...>("when_all",
                                     detail::join_all<detail::Failures::propagate>(
                                         detail::hold_all(std::forward<Work>(work)...)));
}

/// Like `when_all`, but a failed `Result` cancels nothing and is given in its place among the rest.
template <class... Work>
    requires detail::Joinable<Work...>
[[nodiscard("a task does nothing until it is awaited or spawned")]] auto when_all_settled(
    Work&&... work) {
    return detail::combined<Work...>(
        "when_all_settled",
        detail::join_all<detail::Failures::keep>(detail::hold_all(std::forward<Work>(work)...)));
}

}  // namespace hitchless
