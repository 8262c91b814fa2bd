#pragma once

#include <hitchless/core/detail/counted.hpp>
#include <hitchless/core/error.hpp>

namespace hitchless::detail {

/// Owns state that waiters share, and calls its `abandon()` on letting go.
template <class State>
class Owner {
public:
    explicit Owner(State* state) noexcept : state_(state) {}
    Owner(Owner&&) noexcept = default;
    Owner& operator=(Owner&&) noexcept = default;

    State* operator->() const noexcept { return &**this; }
    State& operator*() const noexcept {
        if (!state_) misuse("this event or channel was moved from");
        return *state_;
    }

private:
    struct AbandonOnRelease : KeepAlive {
        static void release(State& state) noexcept {
            state.abandon();
            state.release();
        }
    };

    Ref<State, AbandonOnRelease> state_;
};

}  // namespace hitchless::detail
