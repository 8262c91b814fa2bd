#include <memory>
#include <thread>

#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/this_coro.hpp>
#include <asio/use_awaitable.hpp>

#include <hitchless/core/asio.hpp>

#include "stage.hpp"

namespace hitchless::test {
namespace {

using AsioBridge = Stage;

asio::awaitable<void> sleep_for(Duration length) {
    asio::steady_timer timer(co_await asio::this_coro::executor, length);
    co_await timer.async_wait(asio::use_awaitable);
}

/// Sets `started`, then waits for a day. `ended` is cancelled once its frame has gone.
asio::awaitable<void> stall(Promise<> started, [[maybe_unused]] Promise<> ended) {
    started.set();
    co_await sleep_for(24h);
}

TEST_F(AsioBridge, ACoroutineRunsOnTheNetworkThreadWhileWorkersAreBusy) {
    occupy_worker();
    const auto thread_of_coroutine =
        finish(run_on_network(runtime, []() -> asio::awaitable<std::thread::id> {
            co_await sleep_for(0s);
            co_return std::this_thread::get_id();
        }));
    const Promise<std::thread::id> thread_of_executor(runtime);
    asio::post(network_executor(runtime),
               [=] { thread_of_executor.set(std::this_thread::get_id()); });
    EXPECT_EQ(thread_of_coroutine.value(), finish(thread_of_executor.future()).value());
    EXPECT_NE(thread_of_coroutine.value(), std::this_thread::get_id());
}

TEST_F(AsioBridge, CapturesLiveAsLongAsTheCoroutine) {
    auto twice = [number =
                      std::make_unique<int>(4)]() -> asio::awaitable<Result<std::unique_ptr<int>>> {
        co_await sleep_for(0s);
        co_return std::make_unique<int>(2 * *number);
    };
    const Future<std::unique_ptr<int>> future = run_on_network(runtime, std::move(twice));
    EXPECT_EQ(*finish(future).value(), 8);
}

TEST_F(AsioBridge, ExceptionsBecomeErrors) {
    const auto outcome_of_throwing = [&](auto exception) {
        return finish(run_on_network(runtime, [exception]() -> asio::awaitable<int> {
            co_await sleep_for(0s);
            throw decltype(exception)(exception);
        }));
    };
    EXPECT_TRUE(
        failed_with(outcome_of_throwing(std::runtime_error("boom")), ErrorCode::exception, "boom"));
    EXPECT_TRUE(
        failed_with(outcome_of_throwing(asio::system_error(asio::error::connection_refused)),
                    ErrorCode::io, "refused"));
}

TEST_F(AsioBridge, DroppingOrCancellingTheFutureInterruptsTheCoroutine) {
    for (const bool drop : {true, false}) {
        const Promise<> started(runtime);
        Promise<> ended(runtime);
        const Future<> frame_gone = ended.future();
        Future<> future = run_on_network(runtime, stall(started, std::move(ended)));
        EXPECT_TRUE(succeeded(finish(started.future())));
        if (drop) {
            EXPECT_TRUE(
                failed_with(outcome_of(timeout(std::move(future), 10ms)), ErrorCode::timed_out));
        } else {
            future.cancel();
            EXPECT_TRUE(failed_with(finish(future), ErrorCode::cancelled));
        }
        EXPECT_TRUE(failed_with(finish(frame_gone), ErrorCode::cancelled));
    }
}

TEST_F(AsioBridge, CancellingAtAnyMomentFreesTheCoroutine) {
    const auto token = std::make_shared<int>();
    for (int round = 0; round < 2'000; ++round) {
        const Duration length = round % 2 == 0 ? 0h : 24h;
        const Future<> future =
            run_on_network(runtime, [token, length] { return sleep_for(length); });
        if (round % 3 == 0) tick();
        if (round % 5 == 0) future.cancel();
    }
    tick_until([&] { return token.use_count() == 1; });
    EXPECT_THAT(logged, IsEmpty());
}

TEST(AsioBridgeAtShutdown, EveryFutureEndsAndEveryFrameIsDestroyed) {
    const auto token = std::make_shared<int>();
    std::vector<Future<>> futures;
    {
        Runtime runtime;
        const auto start_stalled = [&] {
            futures.push_back(run_on_network(runtime, [token] { return sleep_for(24h); }));
        };
        start_stalled();
        const Future<> barrier = run_on_network(runtime, sleep_for(0s));
        for (; !barrier.done(); runtime.tick(0s)) runtime.wait_for_work(1ms);
        for (int count = 0; count < 200; ++count) start_stalled();
    }
    EXPECT_EQ(token.use_count(), 1);
    for (const Future<>& future : futures)
        EXPECT_TRUE(failed_with(future.result(), ErrorCode::cancelled));
}

}  // namespace
}  // namespace hitchless::test
