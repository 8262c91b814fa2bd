#pragma once

#include <coroutine>
#include <optional>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/frame_pool.hpp>
#include <hitchless/core/detail/owner.hpp>
#include <hitchless/core/detail/suspend.hpp>

namespace hitchless {

/// Something that happens now and then. Firing it wakes the tasks that await it at that moment, and
/// is not remembered: use a `Channel` to miss nothing, or a `Promise` for what stays true.
///
/// `co_await` gives a `Result<T>`: a copy of the payload, or `cancelled` if the event is destroyed.
/// Main thread only.
template <class T = void>
class Event {
    static_assert(!detail::is_result<T>, "Results never nest; put this one in a struct.");
    static_assert(std::is_void_v<T> || std::is_copy_constructible_v<T>,
                  "Each waiter gets a copy of the payload; use a Channel to hand a value over.");
    struct State;

public:
    class Awaiter;

    /// Awaits the event without borrowing it: gives `cancelled` if the event has gone.
    class [[nodiscard("co_await it")]] Next {
    public:
        explicit Next(State& event) noexcept : event_(&event) {}
        Awaiter awaiter(detail::Strand& strand) const noexcept { return {strand, *event_}; }

    private:
        detail::Ref<State> event_;
    };

    /// The waiters resume in the order in which they came, once the running task has suspended, or
    /// in the next tick if this is called outside one.
    template <class Payload = T>
        requires std::is_convertible_v<const Payload&, T>
    void fire(const Payload& payload) const {
        state_->wake_all([&] { return Result<T>(tl::in_place, payload); });
    }

    void fire() const noexcept
        requires std::is_void_v<T>
    {
        state_->wake_all([] { return Result<>(); });
    }

    bool has_waiters() const noexcept { return !state_->waiters.empty(); }

    Next next() const noexcept { return Next(*state_); }
    Awaiter awaiter(detail::Strand& strand) const noexcept { return {strand, *state_}; }

private:
    struct State final : detail::Shared, detail::Pooled {
        template <class Make>
        void wake_all(Make make_outcome) {
            while (!waiters.empty()) (*waiters.begin()).wake(make_outcome());
        }

        void abandon() noexcept {
            abandoned = true;
            wake_all([] { return Result<T>(fail(ErrorCode::cancelled)); });
        }

        detail::IntrusiveList<Awaiter> waiters;
        bool abandoned = false;
    };

    detail::Owner<State> state_{new State};
};

template <class T>
class Event<T>::Awaiter : public detail::ListNode<Awaiter> {
public:
    Awaiter(detail::Strand& strand, State& event) noexcept : strand_(strand), event_(event) {}

    bool await_ready() const noexcept { return event_.abandoned; }
    void await_suspend(std::coroutine_handle<> /*task*/) noexcept {
        event_.waiters.push_back(*this);
        detail::wait_in(strand_, parked_, "an event");
    }
    Result<T> await_resume() {
        if (!outcome_) return fail(ErrorCode::cancelled);
        return std::move(*outcome_);
    }

private:
    friend State;

    void wake(Result<T>&& outcome) {
        outcome_.emplace(std::move(outcome));
        this->unlink();
        detail::notify_all(parked_);
    }

    detail::Strand& strand_;
    State& event_;
    detail::WaitList parked_;
    std::optional<Result<T>> outcome_;
};

}  // namespace hitchless
