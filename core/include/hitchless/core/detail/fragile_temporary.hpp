#pragma once

#include <type_traits>
#include <utility>

/// GCC before 13 destroys the members of a lambda or an aggregate twice when that temporary is
/// made inside a `co_await` expression. A call that takes such an argument marks what it returns,
/// and `co_await` refuses the marked value unless it was first stored in a variable.
namespace hitchless::detail {

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
inline constexpr bool compiler_breaks_temporaries = true;
#else
inline constexpr bool compiler_breaks_temporaries = false;
#endif

/// `Argument` is deduced from a forwarding reference. Lambdas that capture cannot be assigned.
template <class Argument>
concept FragileTemporary = compiler_breaks_temporaries && !std::is_reference_v<Argument> &&
                           !std::is_trivially_destructible_v<Argument> &&
                           (std::is_aggregate_v<Argument> || !std::is_move_assignable_v<Argument>);

template <class Awaitable>
struct Marked : Awaitable {
    Marked(Awaitable&& awaitable) noexcept(std::is_nothrow_move_constructible_v<Awaitable>)
        : Awaitable(std::move(awaitable)) {}
};

template <class T>
inline constexpr bool is_marked = false;
template <class T>
inline constexpr bool is_marked<Marked<T>> = true;

/// `Awaitable`, marked if one of the forwarded `Arguments` is fragile or marked.
template <class Awaitable, class... Arguments>
using MarkedFor = std::conditional_t<((FragileTemporary<Arguments> || is_marked<Arguments>) || ...),
                                     Marked<Awaitable>, Awaitable>;

template <class Awaited>
constexpr void refuse_fragile_temporary() noexcept {
    static_assert(!is_marked<Awaited>,
                  "GCC 12 destroys the captures of a lambda (or the members of an aggregate) twice "
                  "when it is written inside co_await. Store the call's result first: "
                  "`auto work = runtime.run([text] { ... }); co_await work;`");
}

}  // namespace hitchless::detail
