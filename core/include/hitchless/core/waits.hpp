#pragma once

#include <coroutine>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/fragile_temporary.hpp>
#include <hitchless/core/detail/suspend.hpp>
#include <hitchless/core/priority.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless {
namespace detail {

/// The awaiter of a wait that gives nothing and is described by `ready()` and `begin(strand)`.
template <class SomeWait>
struct PlainAwaiter {
    bool await_ready() const noexcept { return wait.ready(); }
    void await_suspend(std::coroutine_handle<> /*task*/) const { wait.begin(strand); }
    void await_resume() const noexcept {}

    SomeWait wait;
    Strand& strand;
};

}  // namespace detail

struct [[nodiscard("co_await it")]] NextFrame {
    static std::suspend_always awaiter(detail::Strand& /*strand*/) noexcept { return {}; }
};

/// Resumes in the next tick.
inline NextFrame next_frame() noexcept {
    return {};
}

struct [[nodiscard("co_await it")]] Frames {
    bool ready() const noexcept { return count <= 0; }
    void begin(detail::Strand& strand) const {
        if (count > 1) detail::wait_frames(strand, count);
    }
    auto awaiter(detail::Strand& strand) const noexcept {
        return detail::PlainAwaiter<Frames>{*this, strand};
    }

    std::int64_t count;
};

/// Resumes `count` ticks from now. Zero or fewer does not suspend.
inline Frames frames(std::int64_t count) noexcept {
    return {count};
}

struct [[nodiscard("co_await it")]] Delay {
    static bool ready() noexcept { return false; }
    void begin(detail::Strand& strand) const {
        const Duration now = detail::game_time(strand);
        const Duration deadline = detail::saturating_add(now, duration);
        if (deadline > now) detail::wait_until_game_time(strand, deadline);
    }
    auto awaiter(detail::Strand& strand) const noexcept {
        return detail::PlainAwaiter<Delay>{*this, strand};
    }

    Duration duration;
};

/// Resumes in the first later tick by which `duration` of game time has passed.
template <class Rep, class Period>
Delay delay(std::chrono::duration<Rep, Period> duration) noexcept {
    return {to_duration(duration)};
}

struct [[nodiscard("co_await it")]] RealDelay {
    static bool ready() noexcept { return false; }
    void begin(detail::Strand& strand) const {
        if (duration > Duration::zero()) detail::wait_real_time(strand, duration);
    }
    auto awaiter(detail::Strand& strand) const noexcept {
        return detail::PlainAwaiter<RealDelay>{*this, strand};
    }

    Duration duration;
};

/// Like `delay`, in real time. That passes during a pause too, but a paused task does not resume.
template <class Rep, class Period>
RealDelay real_delay(std::chrono::duration<Rep, Period> duration) noexcept {
    return {to_duration(duration)};
}

struct [[nodiscard("co_await it")]] EndOfFrame {
    static bool ready() noexcept { return false; }
    static void begin(detail::Strand& strand) noexcept { detail::wait_for_end_of_frame(strand); }
    auto awaiter(detail::Strand& strand) const noexcept {
        return detail::PlainAwaiter<EndOfFrame>{*this, strand};
    }
};

/// Resumes in this tick, after all other waits. Awaited again from there, it resumes in the next.
inline EndOfFrame end_of_frame() noexcept {
    return {};
}

struct [[nodiscard("co_await it")]] FixedStep {
    struct Awaiter : std::suspend_always {
        void await_suspend(std::coroutine_handle<> /*task*/) const noexcept {
            detail::wait_for_fixed_step(strand);
        }
        Duration await_resume() const noexcept { return detail::fixed_step_length(strand); }

        detail::Strand& strand;
    };

    static Awaiter awaiter(detail::Strand& strand) noexcept { return {{}, strand}; }
};

/// Resumes once for each `RuntimeOptions::fixed_step` of game time, and gives that length. A tick
/// takes from none to 64 such steps, before its frame and timer waits.
inline FixedStep fixed_step() noexcept {
    return {};
}

template <class Predicate>
struct [[nodiscard("co_await it")]] Until {
    class Awaiter final : detail::Condition {
    public:
        Awaiter(detail::Strand& strand, Until& until) noexcept : strand_(strand), until_(until) {}

        bool await_ready() { return holds(); }
        void await_suspend(std::coroutine_handle<> /*task*/) noexcept {
            detail::wait_for_condition(strand_, *this);
        }
        void await_resume() const { strand_.rethrow_if_thrown(); }

    private:
        bool holds() override { return static_cast<bool>(until_.predicate()) == until_.wanted; }

        detail::Strand& strand_;
        Until& until_;
    };

    Awaiter awaiter(detail::Strand& strand) noexcept { return {strand, *this}; }

    Predicate predicate;
    bool wanted;
};

/// Goes on at once if `predicate()` is true. Otherwise asks it once per tick, after the frame and
/// timer waits, and resumes when it is. What it throws reaches the task.
template <std::invocable Predicate>
detail::MarkedFor<Until<std::decay_t<Predicate>>, Predicate> until(Predicate&& predicate) {
    return Until<std::decay_t<Predicate>>{std::forward<Predicate>(predicate), true};
}

/// The negation of `until`: resumes once `predicate()` is false.
template <std::invocable Predicate>
detail::MarkedFor<Until<std::decay_t<Predicate>>, Predicate> wait_while(Predicate&& predicate) {
    return Until<std::decay_t<Predicate>>{std::forward<Predicate>(predicate), false};
}

struct [[nodiscard("co_await it")]] YieldIfOverBudget {
    class Awaiter final : detail::MainWork {
    public:
        Awaiter(detail::Strand& strand, Priority turn_priority) noexcept : strand_(strand) {
            main_priority = turn_priority;
        }

        bool await_ready() const noexcept { return detail::budget_left(strand_); }
        void await_suspend(std::coroutine_handle<> /*task*/) noexcept {
            detail::wait_for_budget(strand_, *this);
        }
        void await_resume() const noexcept {}

    private:
        void run_on_main() override { strand_.notify(); }
        void abandon_on_main() noexcept override {}

        detail::Strand& strand_;
    };

    Awaiter awaiter(detail::Strand& strand) const noexcept { return {strand, priority}; }

    Priority priority;
};

/// Goes on at once if this tick's budget has room for another slice like the last. Otherwise the
/// task takes its turn among the budgeted work of a later tick. Await it between the slices of a
/// long job, such as the bands of a texture upload.
inline YieldIfOverBudget yield_if_over_budget(Priority priority = Priority::normal) noexcept {
    return {priority};
}

}  // namespace hitchless
