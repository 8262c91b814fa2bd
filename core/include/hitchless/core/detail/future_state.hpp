#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/counted.hpp>
#include <hitchless/core/detail/dispatch.hpp>
#include <hitchless/core/detail/frame_pool.hpp>
#include <hitchless/core/detail/wait_list.hpp>
#include <hitchless/core/error.hpp>

namespace hitchless::detail {

/// Like `is_copy_constructible`, but it sees through containers, which always claim to be.
template <class T>
constexpr bool really_copyable() {
    if constexpr (!std::is_copy_constructible_v<T>) {
        return std::is_void_v<T>;
    } else if constexpr (requires { typename T::mapped_type; }) {
        return really_copyable<typename T::mapped_type>();
    } else if constexpr (requires { requires !std::is_same_v<typename T::value_type, T>; }) {
        return really_copyable<typename T::value_type>();
    } else {
        return true;
    }
}

const Error& already_taken_error() noexcept;

/// What a future's producer and consumers share. It is also the node that carries the result
/// through the main-thread queue.
class FutureCore : public Shared, public MainWork, public PooledAnyAlignment {
public:
    explicit FutureCore(std::shared_ptr<Dispatcher> dispatcher) noexcept
        : dispatcher_(std::move(dispatcher)) {}

    void add_demand() noexcept {
        retain();
        futures_.add();
    }
    void remove_demand() noexcept {
        // Relaxed: see `wanted`.
        if (futures_.remove() && !claimed_.load(std::memory_order_relaxed) && !detached()) {
            stop_work();
        }
        release();
    }

    /// Relaxed: the flag matters only once `futures_` is seen at 0, which orders this before it.
    void detach() noexcept { detached_.store(true, std::memory_order_relaxed); }

    /// Whether a result would still be read. Relaxed: a stale answer only wastes work.
    bool wanted() const noexcept {
        return (futures_.value() > 0 || detached()) && !claimed_.load(std::memory_order_relaxed);
    }

    /// Acquire: pairs with `settle`, so that whoever sees it done also sees the result.
    bool done() const noexcept { return done_.load(std::memory_order_acquire); }

    /// For work that can be interrupted. Called on the thread that cancels the future or drops its
    /// last copy, and only once unless a promise makes more futures.
    virtual void stop_work() noexcept {}

    Dispatcher& dispatcher() const noexcept { return *dispatcher_; }

    WaitList waiters;  ///< Main thread.
    Count promises;

protected:
    /// True for the first caller only, who must store the result and `publish` it. Relaxed: the
    /// queue, not this flag, orders the result.
    bool claim() noexcept { return !claimed_.exchange(true, std::memory_order_relaxed); }
    void publish() noexcept;

    /// Whether the caller holds the only future that there will ever be.
    bool has_one_reader() const noexcept { return promises.value() == 0 && futures_.value() == 1; }

private:
    void run_on_main() final { settle(); }
    void abandon_on_main() noexcept final { settle(); }
    void settle() noexcept;
    bool detached() const noexcept { return detached_.load(std::memory_order_relaxed); }

    std::shared_ptr<Dispatcher> dispatcher_;
    Count futures_;
    std::atomic<bool> claimed_{false};
    std::atomic<bool> detached_{false};
    std::atomic<bool> done_{false};
};

template <class T>
class FutureState : public FutureCore {
public:
    using FutureCore::FutureCore;

    /// Any thread, holding a reference. The first call wins.
    bool set(Result<T>&& result) noexcept {
        if (!claim()) return false;
        result_.emplace(std::move(result));
        publish();
        return true;
    }

    const Result<T>& result() const noexcept { return *result_; }

    /// Copies the result if others may want it too, and moves it out otherwise.
    Result<T> take() {
        if constexpr (really_copyable<T>()) {
            if (!has_one_reader()) return *result_;
        }
        Result<T> taken = std::move(*result_);
        result_.emplace(fail(taken ? already_taken_error() : taken.error()));
        return taken;
    }

private:
    std::optional<Result<T>> result_;
};

/// Calls `function` on the main thread when notified or delivered, then deletes itself.
template <class Function>
class Callback final : public Waiter, MainWork, public PooledAnyAlignment {
public:
    /// Calls `function` when `waiters` is notified, or in the next tick if that is `done` already.
    static void attach(Dispatcher& dispatcher, bool done, WaitList& waiters, Function function) {
        auto* callback = new Callback(dispatcher, std::move(function));
        if (done) {
            deliver(dispatcher, *callback);
        } else {
            waiters.push_back(*callback);
        }
    }

private:
    Callback(Dispatcher& dispatcher, Function function)
        : dispatcher_(dispatcher), function_(std::move(function)) {}

    void notify() noexcept override {
        call_back(dispatcher_, [this] { function_(); });
        delete this;
    }
    void run_on_main() override { notify(); }
    void abandon_on_main() noexcept override { delete this; }

    Dispatcher& dispatcher_;
    Function function_;
};

}  // namespace hitchless::detail
