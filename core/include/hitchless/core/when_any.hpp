#pragma once

#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/branches.hpp>

namespace hitchless {

/// Which argument of `when_any` ended first, and its value.
template <class... Values>
class Winner {
public:
    Winner(std::size_t position, std::tuple<std::optional<Values>...> values)
        : index(position), values_(std::move(values)) {}

    /// Needs `index == position`.
    template <std::size_t position>
    auto& get() noexcept {
        return checked(std::get<position>(values_));
    }

    template <std::size_t position>
    const auto& get() const noexcept {
        return checked(std::get<position>(values_));
    }

    std::size_t index;

private:
    static auto& checked(auto& value) noexcept {
        if (!value) detail::misuse("only the winner of when_any has a value; check index first");
        return *value;
    }

    std::tuple<std::optional<Values>...> values_;
};

/// Which element of a range given to `when_any` ended first, and its value.
template <class Value>
struct RangeWinner {
    std::size_t index;
    Value value;
};

namespace detail {

const Error& empty_race_error() noexcept;

template <Failures failures, class... Operands,
          class First = Winner<ItemFrom<failures, Operands>...>,
          class Outcome = ResultIf<(can_fail<failures, Operands> || ...), First>>
Task<Outcome> join_any(std::tuple<Operands...> operands) {
    static_assert(sizeof...(Operands) > 0, "when_any needs something to wait for.");
    ItemSlots<failures, Operands...> slots;
    Branches branches(co_await ThisStrand(), Ending::first);
    branches.add_each<failures>(operands, slots);
    co_await branches;
    if constexpr (is_result<Outcome>) {
        if (branches.failure()) co_return fail(*branches.failure());
    }
    co_return First(branches.last(), std::move(slots));
}

template <Failures failures, class Operand, class Item = ItemFrom<failures, Operand>>
Task<Result<RangeWinner<Item>>> join_any(PooledVector<Operand> operands) {
    if (operands.empty()) co_return fail(empty_race_error());
    std::optional<Item> slot;
    Branches branches(co_await ThisStrand(), Ending::first);
    for (Operand& operand : operands) branches.add<failures>(operand, slot);
    co_await branches;
    if (branches.failure()) co_return fail(*branches.failure());
    co_return RangeWinner<Item>{branches.last(), std::move(*slot)};
}

}  // namespace detail

/// A task that awaits all of `work` side by side until one ends, and cancels the others before it
/// returns. Takes any mix of awaitables, or one range, and holds them as `when_all` does. They
/// start in order, so one that ends at once keeps the later ones from starting.
///
/// It gives a `Winner`, in a `Result` if one of them gives a `Result`: the winner's failure is then
/// the failure of the whole. For a range it gives a `Result<RangeWinner>`, an error if it is empty.
template <class... Work>
    requires detail::Joinable<Work...>
[[nodiscard("a task does nothing until it is awaited or spawned")]] auto when_any(Work&&... work) {
    return detail::combined<Work...>("when_any",
                                     detail::join_any<detail::Failures::propagate>(
                                         detail::hold_all(std::forward<Work>(work)...)));
}

/// Like `when_any`, but the winner's value is its own `Result`, so its index is known if it fails.
template <class... Work>
    requires detail::Joinable<Work...>
[[nodiscard("a task does nothing until it is awaited or spawned")]] auto when_any_settled(
    Work&&... work) {
    return detail::combined<Work...>(
        "when_any_settled",
        detail::join_any<detail::Failures::keep>(detail::hold_all(std::forward<Work>(work)...)));
}

}  // namespace hitchless
