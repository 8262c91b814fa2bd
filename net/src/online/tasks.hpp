#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include <hitchless/core/runtime.hpp>
#include <hitchless/core/scope.hpp>
#include <hitchless/core/timeout.hpp>

#include "online/answer.hpp"

namespace hitchless::detail {

/// Runs one player's tasks. They go on during `Runtime::wait`, whatever the game has paused. Main
/// thread.
class OnlineTasks final : Supervisor {
public:
    explicit OnlineTasks(Runtime& runtime) : dispatcher_(runtime.dispatcher()), scope_(runtime) {}

    const std::shared_ptr<Dispatcher>& dispatcher() const noexcept { return dispatcher_; }

    void start(Task<> task, std::string_view name) {
        scope_.start_supervised(std::move(task), name, *this);
    }

    /// Runs `task` for as long as its future is wanted. `on_given` is called as the future ends,
    /// before its waiters resume, unless it was cancelled or nothing holds it any more.
    template <class T>
    Future<T> launch(Task<Result<T>> task, std::string_view name,
                     std::function<void()> on_given = {}) {
        auto* state = new Launched<T>(dispatcher_);
        Future<T> future(*state);
        if (on_given) state->call_when_given(std::move(on_given));
        start(answer_with(std::move(task), Answer<T>(*state), state->stop.future()).unnamed(),
              name);
        return future;
    }

    /// Calls a game's hook from outside any of these tasks, so that it may destroy them all. The
    /// future ends just after that.
    Future<> tell(std::function<void()> hook) const {
        Future<> told = answered<void>(dispatcher_, {});
        told.then([hook = std::move(hook), alive = std::weak_ptr(alive_)](const Result<>&) {
            if (!alive.expired()) hook();
        });
        return told;
    }

    /// Calls `function` with the result, unless this object has gone by then.
    template <class T, class Function>
    void after(Future<T> future, Function function) const {
        std::move(future).then([function = std::move(function),
                                alive = std::weak_ptr(alive_)](Result<T> result) mutable {
            if (!alive.expired()) function(std::move(result));
        });
    }

    void cancel_all() noexcept { scope_.cancel_all(); }

private:
    template <class T>
    struct Launched final : FutureState<T> {
        explicit Launched(const std::shared_ptr<Dispatcher>& dispatcher)
            : FutureState<T>(dispatcher), stop(dispatcher) {}

        void stop_work() noexcept override { stop.set({}); }

        void call_when_given(std::function<void()> function) {
            auto call = [this, function = std::move(function)] {
                const Future<T> probe(*this);
                const Result<T>& ended = this->result();
                const bool cancelled = !ended && ended.error().code() == ErrorCode::cancelled;
                if (!cancelled && !this->has_one_reader()) function();
            };
            Callback<decltype(call)>::attach(this->dispatcher(), false, this->waiters,
                                             std::move(call));
        }

        Answer<> stop;
    };

    template <class T>
    static Task<> answer_with(Task<Result<T>> task, Answer<T> answer, Future<> stop) {
        if (answer.wanted()) answer.set(co_await cancel_on(std::move(task), std::move(stop)));
    }

    Priority priority() const noexcept override { return Priority::normal; }

    std::shared_ptr<Dispatcher> dispatcher_;
    std::shared_ptr<const bool> alive_ = std::make_shared<const bool>();
    Scope scope_;
};

}  // namespace hitchless::detail
