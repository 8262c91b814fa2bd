#pragma once

#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <hitchless/core/task.hpp>
#include <hitchless/core/task_handle.hpp>

namespace hitchless {

/// A vector whose memory is recycled like a task's, so that warm code allocates nothing.
template <class T>
using PooledVector = std::vector<T, detail::PoolAllocator<T>>;

}  // namespace hitchless

/// How a combinator holds what it is given until it runs.
namespace hitchless::detail {

/// A task whose handle was handed over. It is cancelled along with the combinator.
class OwnedHandle {
public:
    OwnedHandle(TaskHandle task) noexcept : task_(std::move(task)) {}
    OwnedHandle(OwnedHandle&&) noexcept = default;
    ~OwnedHandle() { task_.cancel(); }

    auto awaiter(Strand& strand) const noexcept { return task_.awaiter(strand); }

private:
    TaskHandle task_;
};

/// A variable that cannot be copied, and so must outlive the combinator.
template <class T>
class Borrowed {
public:
    Borrowed(T& awaitable) noexcept : awaitable_(&awaitable) {}

    auto awaiter(Strand& strand) const { return awaitable_->awaiter(strand); }

private:
    T* awaitable_;
};

template <class T>
struct Unmarked : std::type_identity<T> {};
template <class T>
struct Unmarked<Marked<T>> : std::type_identity<T> {};

/// `Argument` is deduced from a forwarding reference.
template <class Argument>
auto hold(Argument&& argument) {
    using Plain = typename Unmarked<std::remove_cvref_t<Argument>>::type;
    constexpr bool handed_over = !std::is_reference_v<Argument> && !std::is_const_v<Argument>;
    if constexpr (requires { typename TaskValue<Plain>; }) {
        // A task runs once, so a variable is emptied just as `co_await` would empty it.
        return Plain(static_cast<Plain&&>(argument));
    } else if constexpr (handed_over && std::is_same_v<Plain, TaskHandle>) {
        return OwnedHandle(std::forward<Argument>(argument));
    } else if constexpr (handed_over || std::is_copy_constructible_v<Plain>) {
        return Plain(std::forward<Argument>(argument));
    } else if constexpr (requires { typename Plain::Next; }) {
        // An event, whose next firing can be awaited safely after the event has gone.
        return argument.next();
    } else {
        return Borrowed<std::remove_reference_t<Argument>>(argument);
    }
}

template <class Range>
using ElementOf = decltype(*std::begin(std::declval<Range&>()));

template <class Range>
concept AwaitableRange = !Awaitable<Range> && Awaitable<ElementOf<Range>>;

/// A temporary container, as opposed to a view, whose constness does not reach its elements.
template <class Range>
concept HandsOverElements =
    !std::is_reference_v<Range> && std::is_const_v<std::remove_reference_t<ElementOf<const Range>>>;

template <AwaitableRange Range>
auto hold_all(Range&& range) {
    using Element = std::conditional_t<HandsOverElements<Range>,
                                       std::remove_reference_t<ElementOf<Range>>, ElementOf<Range>>;
    using Operand = decltype(hold(std::declval<Element>()));
    PooledVector<Operand> operands;
    if constexpr (requires { std::size(range); }) operands.reserve(std::size(range));
    for (auto&& element : range) operands.push_back(hold(static_cast<Element&&>(element)));
    return operands;
}

template <Awaitable... Arguments>
auto hold_all(Arguments&&... arguments) {
    return std::tuple<decltype(hold(std::declval<Arguments>()))...>(
        hold(std::forward<Arguments>(arguments))...);
}

/// Any number of awaitables, or one range of them.
template <class... Arguments>
concept Joinable = (Awaitable<Arguments> && ...) ||
                   (sizeof...(Arguments) == 1 && (AwaitableRange<Arguments> && ...));

/// What `co_await` gives.
template <class Operand>
using OutcomeOf = std::remove_cvref_t<
    decltype(std::declval<Operand>().awaiter(std::declval<Strand&>()).await_resume())>;

/// What a combinator returns: `task`, named for the inspector and marked as its `Arguments` need.
template <class... Arguments, class T>
MarkedFor<Task<T>, Arguments...> combined(const char* name, Task<T> task) noexcept {
    return std::move(task).shown_as(name);
}

}  // namespace hitchless::detail
