#pragma once

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

#include <asio/any_io_executor.hpp>
#include <asio/awaitable.hpp>
#include <asio/cancellation_signal.hpp>
#include <asio/io_context.hpp>

#include <hitchless/core/runtime.hpp>

#if !defined(ASIO_HAS_CO_AWAIT)
#error "Asio has not detected coroutines. Define ASIO_HAS_CO_AWAIT and ASIO_HAS_STD_COROUTINE."
#endif

/// Opt-in. Compile it against the same Asio, with the same settings, as Hitchless itself.
namespace hitchless {

/// The executor of the runtime's one network thread, for sockets and timers, which must be
/// destroyed before the runtime. Its handlers must not block or throw. Using it takes Asio's locks,
/// so the main thread should prefer `run_on_network`. Any thread.
asio::any_io_executor network_executor(Runtime& runtime);

namespace detail {

/// Runs one Asio coroutine on the network thread, on behalf of the future that it is part of.
class NetworkCall {
public:
    /// `body` must set the future, unless it throws.
    void start(Runtime& runtime, asio::awaitable<void> body) noexcept;

protected:
    explicit NetworkCall(FutureCore& future) noexcept : future_(future) {}
    ~NetworkCall() = default;

    /// Any thread, at most once.
    void interrupt() noexcept;

    /// Does nothing if the future has been set.
    virtual void fail_future(Error error) noexcept = 0;

private:
    class Handler;

    /// A call on the network thread that keeps the future alive until then.
    class Message final : public Job {
    public:
        using Action = void (NetworkCall::*)() noexcept;
        Message(NetworkCall& call, Action action) noexcept : call_(call), action_(action) {}
        void send() noexcept;

    private:
        void run_on_worker() noexcept override;
        void abandon_on_worker() noexcept override;

        NetworkCall& call_;
        Action action_;
    };

    void spawn() noexcept;
    void emit_cancellation() noexcept;
    void drop_unstarted() noexcept;

    FutureCore& future_;
    asio::io_context* network_ = nullptr;
    std::optional<asio::awaitable<void>> unstarted_;
    asio::cancellation_signal cancellation_;
    bool running_ = false;  ///< Network thread.
    Message spawn_{*this, &NetworkCall::spawn};
    Message cancel_{*this, &NetworkCall::emit_cancellation};
};

template <class T>
class NetworkState final : public FutureState<T>, public NetworkCall {
public:
    explicit NetworkState(Runtime& runtime)
        : FutureState<T>(runtime.dispatcher()), NetworkCall(static_cast<FutureCore&>(*this)) {}

private:
    void stop_work() noexcept override { interrupt(); }
    void fail_future(Error error) noexcept override { this->set(fail(std::move(error))); }
};

template <class Function>
using NetworkOutcome = typename std::invoke_result_t<std::decay_t<Function>&>::value_type;

template <class T, class Function>
asio::awaitable<void> call_and_set(FutureState<T>& future, Function function) {
    if constexpr (std::is_void_v<NetworkOutcome<Function>>) {
        co_await function();
        future.set(Result<>());
    } else {
        NetworkOutcome<Function> outcome = co_await function();
        future.set(std::move(outcome));
    }
}

}  // namespace detail

/// Runs the `asio::awaitable` that `function()` makes on the network thread, and keeps `function`
/// alive until it ends. It may give `T` or `Result<T>`, and what it throws becomes an error.
///
/// Cancelling the future, or dropping its last copy, sends the coroutine a terminal cancellation.
/// Shutdown destroys it where it waits. It must own what it touches. Any thread; takes no lock.
template <std::invocable Function, class T = detail::ValueOf<detail::NetworkOutcome<Function>>>
[[nodiscard("dropping the future cancels the work; await it or call detach()")]]
detail::MarkedFor<Future<T>, Function> run_on_network(Runtime& runtime, Function&& function) {
    auto* state = new detail::NetworkState<T>(runtime);
    Future<T> future(*state);
    state->start(runtime, detail::call_and_set<T, std::decay_t<Function>>(
                              *state, std::forward<Function>(function)));
    return future;
}

template <class T>
[[nodiscard("dropping the future cancels the work; await it or call detach()")]]
Future<detail::ValueOf<T>> run_on_network(Runtime& runtime, asio::awaitable<T> work) {
    return run_on_network(runtime, [work = std::move(work)]() mutable { return std::move(work); });
}

}  // namespace hitchless
