#include <functional>
#include <future>
#include <memory>
#include <thread>

#include <hitchless/core/std_future.hpp>

#include "stage.hpp"

namespace hitchless::test {
namespace {

using Callbacks = Stage;
using StdFutures = Stage;

TEST_F(Callbacks, OneFromAnotherThreadEndsTheFutureAndOnlyTheFirstCallCounts) {
    std::function<void(int, const char*)> callback;
    const Future<std::pair<int, std::string>> future = from_callback<std::pair<int, std::string>>(
        runtime, [&](auto done) { callback = std::move(done); });
    std::thread([&] {
        callback(200, "OK");
        callback(500, "again");
    }).join();
    EXPECT_THAT(finish(future).value(), testing::Pair(200, "OK"));
}

TEST_F(Callbacks, OneThatIsDroppedUncalledMeansCancelled) {
    EXPECT_TRUE(failed_with(finish(from_callback<int>(runtime, [](auto /*done*/) {})),
                            ErrorCode::cancelled));
}

TEST_F(Callbacks, EveryWayToFailGivesAnError) {
    const auto reports = [](const Completion<>& done) { done(fail(ErrorCode::io)); };
    const auto refuses = [](const Completion<>& /*done*/) -> Result<> {
        return fail(ErrorCode::unsupported);
    };
    const auto throws = [](const Completion<>& /*done*/) { throw std::runtime_error("boom"); };
    EXPECT_TRUE(failed_with(finish(from_callback(runtime, reports)), ErrorCode::io));
    EXPECT_TRUE(failed_with(finish(from_callback(runtime, refuses)), ErrorCode::unsupported));
    EXPECT_TRUE(failed_with(finish(from_callback(runtime, throws)), ErrorCode::exception, "boom"));
}

TEST_F(Callbacks, ALateOneNeverAnswersALaterRequest) {
    std::vector<Completion<int>> pending;
    const auto request = [&] {
        return from_callback<int>(runtime,
                                  [&](const Completion<int>& done) { pending.push_back(done); });
    };
    EXPECT_TRUE(failed_with(outcome_of(timeout(request(), 10ms)), ErrorCode::timed_out));
    const Future<int> second = request();
    EXPECT_FALSE(pending[0].wanted());
    pending[0](1);
    pending[1](2);
    EXPECT_EQ(finish(second).value(), 2);
}

TEST_F(StdFutures, WaitingHoldsNoWorkerAndNeedsNone) {
    std::promise<std::unique_ptr<int>> promise;
    const auto future = from_std_future(runtime, promise.get_future());
    drain_worker();
    EXPECT_FALSE(future.done());
    occupy_worker();
    promise.set_value(std::make_unique<int>(4));
    EXPECT_EQ(*finish(future).value(), 4);
}

TEST_F(StdFutures, ExceptionsAndBrokenPromisesBecomeErrors) {
    std::promise<void> thrower;
    thrower.set_exception(std::make_exception_ptr(std::runtime_error("boom")));
    EXPECT_TRUE(failed_with(finish(from_std_future(runtime, thrower.get_future())),
                            ErrorCode::exception, "boom"));
    std::future<int> orphan = std::promise<int>().get_future();
    EXPECT_TRUE(
        failed_with(finish(from_std_future(runtime, std::move(orphan))), ErrorCode::cancelled));
}

TEST_F(StdFutures, ASharedOneKeepsItsValueAndResultsDoNotNest) {
    std::promise<Result<std::string>> promise;
    const std::shared_future<Result<std::string>> shared = promise.get_future();
    const Future<std::string> future = from_std_future(runtime, shared);
    promise.set_value("text");
    EXPECT_EQ(finish(future).value(), "text");
    EXPECT_EQ(shared.get().value(), "text");
}

TEST_F(StdFutures, ADeferredOneRunsOnAWorker) {
    const auto this_thread = [] { return std::this_thread::get_id(); };
    EXPECT_EQ(
        finish(from_std_future(runtime, std::async(std::launch::deferred, this_thread))).value(),
        finish(runtime.run(this_thread)).value());
}

TEST_F(StdFutures, CancellingAsyncWorkBlocksNoThread) {
    auto blocked = from_std_future(runtime, std::async(std::launch::async, [&] { gate.pass(); }));
    gate.wait_for_arrivals();
    EXPECT_TRUE(failed_with(outcome_of(timeout(std::move(blocked), 10ms)), ErrorCode::timed_out));
    drain_worker();
    EXPECT_EQ(
        finish(from_std_future(runtime, std::async(std::launch::async, [] { return 1; }))).value(),
        1);
}

TEST(StdFuturesAtShutdown, EndAsCancelled) {
    std::vector<std::promise<int>> promises(100);
    std::vector<Future<int>> futures;
    futures.reserve(promises.size());
    {
        Runtime runtime;
        for (auto& promise : promises)
            futures.push_back(from_std_future(runtime, promise.get_future()));
    }
    for (const Future<int>& future : futures) {
        EXPECT_TRUE(failed_with(future.result(), ErrorCode::cancelled));
    }
}

}  // namespace
}  // namespace hitchless::test
