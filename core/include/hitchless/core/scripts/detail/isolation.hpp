#pragma once

#include <type_traits>

#include <hitchless/core/scripts/detail/recordable.hpp>

/// What the type system can tell about code that a replay skips: whether it could change a local
/// of the script, which would then come back wrong.
namespace hitchless::detail {

/// A closure that holds a reference is not standard-layout, on the compilers for which this is
/// true.
inline constexpr bool captures_are_visible = [] {
    int local = 0;
    auto by_value = [local] { return local; };
    auto by_reference = [&local] { return local; };
    return std::is_standard_layout_v<decltype(by_value)> &&
           !std::is_standard_layout_v<decltype(by_reference)>;
}();

template <class Callback, class... Arguments>
constexpr void check_callback() noexcept {
    static_assert(
        !captures_are_visible || std::is_standard_layout_v<Callback> || PlainData<Callback>,
        "A restore skips this callback, so what it wrote to a local would be lost. "
        "Capture by value, never with [&], and get values out of the game with ask. (Of "
        "a class that is not standard-layout, capture the members that you need.)");
    static_assert(std::is_invocable_v<const Callback&, Arguments...>,
                  "A step's callback takes the script's context, as in [](Boss& boss), followed by "
                  "a Duration for each_tick. It cannot be mutable: its state would not be saved.");
}

template <class T>
inline constexpr bool points_to_constant = false;
template <class T>
inline constexpr bool points_to_constant<const T*> = PlainData<T>;

/// A parameter through which a sub-script cannot write to its caller.
template <class T>
inline constexpr bool is_isolated =
    Recordable<T> || points_to_constant<T> || std::is_function_v<std::remove_pointer_t<T>> ||
    requires(const T& range) { requires points_to_constant<decltype(range.data())>; };
template <class T>
inline constexpr bool is_isolated<T&&> = false;
template <class T>
inline constexpr bool is_isolated<T&> = std::is_const_v<T> && is_isolated<std::remove_const_t<T>>;

}  // namespace hitchless::detail
