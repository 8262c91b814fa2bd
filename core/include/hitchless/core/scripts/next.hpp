#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hitchless {

/// What a machine does when a state returns. Made by `go_to`, `stay` and `finish`. It holds its
/// own copy of the name, so it can be the answer of an `ask` or the value of a sub-script.
struct [[nodiscard("co_return it")]] Next {
    static constexpr std::size_t longest_name = 45;

    enum class Kind : std::uint8_t { stay, go_to, finish };

    /// Bounded, since a `Next` that was an answer comes back from a snapshot's bytes.
    std::string_view state() const noexcept {
        return {name, name_size < sizeof name ? name_size : sizeof name};
    }

    // One more than fits, so that a name which was cut short matches no state.
    char name[longest_name + 1]{};
    std::uint8_t name_size = 0;
    Kind kind = Kind::stay;
};

/// Leaves this state and enters `state` in the same tick. A state may name itself.
inline Next go_to(std::string_view state) noexcept {
    Next next;
    next.name_size = static_cast<std::uint8_t>(state.copy(next.name, sizeof next.name));
    next.kind = Next::Kind::go_to;
    return next;
}

/// Remains in this state. A script that returns this rests until a guard moves the machine on.
inline Next stay() noexcept {
    return {};
}

/// Leaves this state and ends the machine.
inline Next finish() noexcept {
    return {.kind = Next::Kind::finish};
}

}  // namespace hitchless
