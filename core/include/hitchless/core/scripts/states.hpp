#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <hitchless/core/log.hpp>
#include <hitchless/core/scripts/detail/state_table.hpp>
#include <hitchless/core/scripts/timeline.hpp>

namespace hitchless {

/// A record's length is its steps plus its stored bytes. A restore takes time in proportion.
struct StatesOptions {
    /// A state whose record grows this long is named in the log, once.
    std::uint32_t long_record = 100'000;

    /// A longer record stops growing and cannot be saved, until a checkpoint or a new state.
    std::uint32_t longest_record = 20'000'000;

    /// A machine that takes more steps in one tick fails, since it would hang the game.
    std::uint32_t steps_per_tick = 10'000'000;

    /// A machine that has entered this many states in one tick goes on in the next.
    std::uint32_t transitions_per_tick = 64;

    /// Receives warnings and the failures of machines. If empty, they go to the runtime's log
    /// under `run()`, and otherwise to standard error.
    LogHook log{};
};

/// The definition that any number of machines share: named states, their hooks and their guards.
/// Finish it before making the first machine, which keeps it alive. Its mistakes, such as a guard
/// that names no state, are errors of `Machine::start`. Main thread only.
template <class Context>
class States {
public:
    /// Adds to the state that `add` has just made.
    class State {
    public:
        /// `hook(context)` runs as the state is entered, before its first step. Not on a restore.
        template <class Hook>
        State on_enter(Hook hook) const {
            return with(detail::HookTime::enter, std::move(hook));
        }

        /// `hook(context)` runs as the machine moves on or finishes. Not if it is stopped or fails.
        template <class Hook>
        State on_exit(Hook hook) const {
            return with(detail::HookTime::exit, std::move(hook));
        }

        /// Interrupts this state for `target` in a tick that begins with `guard(context)` true.
        template <class Guard>
        State when(Guard guard, std::string_view target) const {
            detail::add_guard(*table_, index_, detail::scan_for<Context>(std::move(guard)), target);
            return *this;
        }

    private:
        friend States;

        State(detail::StateTable& table, std::string_view name, detail::StateBody body)
            : table_(&table), index_(detail::add_state(table, name, std::move(body))) {}

        template <class Hook>
        State with(detail::HookTime time, Hook hook) const {
            detail::add_hook(*table_, index_, time, [hook = std::move(hook)](void* context) {
                std::invoke(hook, *static_cast<Context*>(context));
            });
            return *this;
        }

        detail::StateTable* table_;
        detail::StateIndex index_;
    };

    explicit States(StatesOptions options = {})
        : table_(detail::make_state_table(std::move(options))) {}

    /// `body` is a function or captureless lambda that returns `Script<Context>`; or a plain
    /// `body(context, delta)`, called in each tick after the one that enters the state, that
    /// returns nothing or a `Next`.
    template <class Body>
    State add(std::string_view name, Body body) {
        if constexpr (std::is_convertible_v<Body, Script<Context> (*)()>) {
            return add_script(name, body);
        } else {
            static_assert(std::is_invocable_v<const Body&, Context&, Duration>,
                          "A state is a captureless Script<Context> with no parameters, or a plain "
                          "function of (Context&, Duration). Keep what it needs in the context.");
            return add_script(
                name, [body = std::move(body)] { return detail::update_each_tick<Context>(body); });
        }
    }

    /// A state that plays `timeline`, and then does `next`.
    State add(std::string_view name, Timeline<Context> timeline, Next next = finish()) {
        return add_script(name, [timeline = std::move(timeline), next] {
            return detail::play_then(timeline.play(), next);
        });
    }

    /// A state that has only hooks and guards.
    State add(std::string_view name) { return {*table_, name, nullptr}; }

    /// A guard of every state. These are asked before a state's own, in the order added. In its
    /// `target`, this one and those added after it are not asked: add the most pressing first.
    template <class Guard>
    void when(Guard guard, std::string_view target) {
        detail::add_guard(*table_, detail::no_state, detail::scan_for<Context>(std::move(guard)),
                          target);
    }

    /// For the library.
    const std::shared_ptr<detail::StateTable>& table() const noexcept { return table_; }

private:
    template <class Make>
    State add_script(std::string_view name, Make make) {
        return {*table_, name,
                [make = std::move(make)] { return std::exchange(make().frame(), nullptr); }};
    }

    std::shared_ptr<detail::StateTable> table_;
};

}  // namespace hitchless
