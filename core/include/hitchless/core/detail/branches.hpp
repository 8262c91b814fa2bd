#pragma once

#include <coroutine>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/operand.hpp>
#include <hitchless/core/detail/suspend.hpp>
#include <hitchless/core/task.hpp>

namespace hitchless {

/// Stands for the value of something that gives none, such as a delay or a `Task<>`.
struct Done {
    bool operator==(const Done&) const = default;
};

namespace detail {

enum class Ending : bool { all, first };

/// Whether a failed `Result` fails the whole combinator, or is kept as that operand's value.
enum class Failures : bool { propagate, keep };

template <Failures failures, class Operand>
inline constexpr bool can_fail = failures == Failures::propagate && is_result<OutcomeOf<Operand>>;

/// What an operand adds to the combinator's value; may be `void`.
template <Failures failures, class Operand>
using ValueFrom = std::conditional_t<can_fail<failures, Operand>, ValueOf<OutcomeOf<Operand>>,
                                     OutcomeOf<Operand>>;

template <Failures failures, class Operand>
using ItemFrom = std::conditional_t<std::is_void_v<ValueFrom<failures, Operand>>, Done,
                                    ValueFrom<failures, Operand>>;

template <Failures failures, class... Operands>
using ItemSlots = std::tuple<std::optional<ItemFrom<failures, Operands>>...>;

template <bool fallible, class T>
using ResultIf = std::conditional_t<fallible, Result<T>, T>;

/// Gives the awaiting strand.
struct ThisStrand {
    struct Awaiter : std::suspend_never {
        Strand& await_resume() const noexcept { return strand; }

        Strand& strand;
    };

    static Awaiter awaiter(Strand& strand) noexcept { return {{}, strand}; }
};

/// The operands of one combinator, running side by side. After `co_await`, none is running.
class Branches {
public:
    Branches(Strand& owner, Ending ending) noexcept : join_(owner), ending_(ending) {}

    /// `operand` and `item` must outlive this object.
    template <Failures failures, class Operand>
    void add(Operand& operand, std::optional<ItemFrom<failures, Operand>>& item) {
        join_.add_branch(run<failures>(*this, added_++, operand, item).unnamed().release());
    }

    template <Failures failures, class... Operands>
    void add_each(std::tuple<Operands...>& operands, ItemSlots<failures, Operands...>& items) {
        [&]<std::size_t... index>(std::index_sequence<index...>) {
            (add<failures>(std::get<index>(operands), std::get<index>(items)), ...);
        }(std::index_sequence_for<Operands...>());
    }

    /// The position of the operand that ended last.
    std::size_t last() const noexcept { return last_; }

    /// Set if an operand failed, whose item is then empty.
    const std::optional<Error>& failure() const noexcept { return failure_; }

    struct Awaiter {
        bool await_ready() const noexcept { return join.branches.empty(); }
        void await_suspend(std::coroutine_handle<> /*owner*/) const noexcept { join.wait(); }
        void await_resume() const {
            join.cancel_branches();
            join.owner.rethrow_if_thrown();
        }

        Join& join;
    };

    Awaiter awaiter(Strand& /*owner*/) noexcept { return {join_}; }

private:
    template <Failures failures, class Operand, class Item>
    static Task<> run(Branches& self, std::size_t index, Operand& operand,
                      std::optional<Item>& item) {
        if constexpr (std::is_void_v<OutcomeOf<Operand>>) {
            co_await std::move(operand);
            item.emplace();
        } else {
            self.store<can_fail<failures, Operand>>(co_await std::move(operand), item);
        }
        self.last_ = index;
        self.join_.decided = self.ending_ == Ending::first || self.failure_;
    }

    template <bool fallible, class Outcome, class Item>
    void store(Outcome&& outcome, std::optional<Item>& item) {
        if constexpr (!fallible) {
            item.emplace(std::forward<Outcome>(outcome));
        } else if (!outcome) {
            failure_ = outcome.error();
        } else if constexpr (std::is_void_v<ValueOf<std::remove_cvref_t<Outcome>>>) {
            item.emplace();
        } else {
            item.emplace(*std::forward<Outcome>(outcome));
        }
    }

    Join join_;
    Ending ending_;
    std::size_t added_ = 0;
    std::size_t last_ = 0;
    std::optional<Error> failure_;
};

}  // namespace detail
}  // namespace hitchless
