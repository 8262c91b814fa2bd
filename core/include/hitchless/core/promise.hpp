#pragma once

#include <type_traits>
#include <utility>

#include <hitchless/core/future.hpp>
#include <hitchless/core/runtime.hpp>

namespace hitchless {

/// The producing end of a future, for any thread. Copies share the future, and if the last one is
/// dropped unset, the future ends as cancelled. It may outlive its runtime.
template <class T = void>
class Promise {
public:
    explicit Promise(Runtime& runtime) : state_(new detail::FutureState<T>(runtime.dispatcher())) {}

    /// May be called more than once.
    Future<T> future() const noexcept { return Future<T>(state()); }

    /// Takes a value or `fail(...)`. The future ends in a tick that begins after this call. Only
    /// the first call counts: false means that the future was already set or cancelled.
    bool set(Result<T> result) const noexcept { return state().set(std::move(result)); }

    bool set() const noexcept
        requires std::is_void_v<T>
    {
        return set(Result<>());
    }

    /// False once no future is left or the future has been set or cancelled: time to stop working.
    bool wanted() const noexcept { return state().wanted(); }

private:
    struct KeepOpen {
        static void acquire(detail::FutureState<T>& shared) noexcept {
            shared.retain();
            shared.promises.add();
        }
        static void release(detail::FutureState<T>& shared) noexcept {
            if (shared.promises.remove()) shared.set(fail(ErrorCode::cancelled));
            shared.release();
        }
    };

    detail::FutureState<T>& state() const noexcept {
        if (!state_) detail::misuse("this promise was moved from");
        return *state_;
    }

    detail::Ref<detail::FutureState<T>, KeepOpen> state_;
};

}  // namespace hitchless
