#include <atomic>
#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>

#include "support/world.hpp"

namespace hitchless::test {
namespace {

using Futures = World;

TEST_F(Futures, WakeAllWaitersInTheTickThatDrainsThem) {
    const Promise<std::string> promise(runtime);
    const auto wait = [&](std::string name) -> Task<> {
        const Result<std::string> word = co_await promise.future();
        trace.push_back(name + *word);
    };
    scope.spawn(wait("first "));
    scope.spawn(wait("second "));
    tick();
    std::thread([&] { promise.set("heard"); }).join();
    EXPECT_FALSE(promise.future().done());
    tick();
    EXPECT_THAT(trace, ElementsAre("first heard", "second heard"));
    EXPECT_EQ(promise.future().result(), "heard");
}

TEST_F(Futures, EndOnlyOnce) {
    const Promise<int> promise(runtime);
    const Future<int> future = promise.future();
    EXPECT_TRUE(promise.set(1));
    EXPECT_FALSE(promise.set(2));
    future.cancel();
    EXPECT_EQ(finish(future), 1);
}

TEST_F(Futures, EndOnlyOnceWhenSetAndCancelRace) {
    for (int round = 0; round < 200; ++round) {
        const Promise<int> promise(runtime);
        int endings = 0;
        promise.future().then([&](const Result<int>&) { ++endings; });
        bool was_set = false;
        std::thread setter([&] { was_set = promise.set(1); });
        promise.future().cancel();
        setter.join();
        EXPECT_EQ(finish(promise.future()).has_value(), was_set);
        EXPECT_EQ(endings, 1);
    }
}

TEST_F(Futures, EndAsCancelledWhenTheLastPromiseIsDropped) {
    std::optional<Promise<int>> promise(runtime);
    std::optional<Promise<int>> copy = promise;
    Result<int> seen = 0;
    scope.spawn([&, future = promise->future()]() -> Task<> { seen = co_await future; });
    promise.reset();
    tick(2);
    EXPECT_TRUE(succeeded(seen));
    copy.reset();
    tick();
    EXPECT_TRUE(failed_with(seen, ErrorCode::cancelled));
}

TEST_F(Futures, TellTheirProducerWhetherTheyAreWanted) {
    const Promise<> promise(runtime);
    std::optional<Future<>> future = promise.future();
    EXPECT_TRUE(promise.wanted());
    future.reset();
    EXPECT_FALSE(promise.wanted());
    future = promise.future();
    future->cancel();
    EXPECT_FALSE(promise.wanted());
}

TEST_F(Futures, CallBackInsideATickWhetherOrNotTheyHaveEnded) {
    const Promise<int> promise(runtime);
    std::vector<int> seen;
    promise.future().then([&](Result<int> result) { seen.push_back(*result); });
    promise.set(1);
    tick();
    promise.future().then([&](Result<int> result) { seen.push_back(*result + 1); });
    EXPECT_THAT(seen, ElementsAre(1));
    tick();
    EXPECT_THAT(seen, ElementsAre(1, 2));
}

TEST_F(Futures, ACallbackThatThrowsIsReportedAndStopsNoOther) {
    const Promise<> promise(runtime);
    promise.future().then([](const Result<>&) { throw std::runtime_error("from then"); });
    promise.future().then([&](const Result<>&) { trace.emplace_back("called"); });
    runtime.post([] { throw std::runtime_error("from post"); });
    promise.set();
    tick();
    EXPECT_THAT(trace, ElementsAre("called"));
    EXPECT_THAT(logged, ElementsAre(HasSubstr("from post"), HasSubstr("from then")));
}

TEST_F(Futures, GiveAValueThatCannotBeCopiedToOneWaiterAndAnErrorToTheRest) {
    using Pointers = std::vector<std::unique_ptr<int>>;
    const Future<Pointers> future = runtime.run([] { return Pointers(3); });
    EXPECT_EQ(finish(future)->size(), 3);
    EXPECT_TRUE(failed_with(finish(future), ErrorCode::invalid_argument, "another waiter"));
}

TEST_F(Futures, GiveEveryWaiterTheError) {
    const Promise<std::unique_ptr<int>> promise(runtime);
    promise.set(fail(ErrorCode::io, "no disk"));
    EXPECT_TRUE(failed_with(finish(promise.future()), ErrorCode::io, "no disk"));
    EXPECT_TRUE(failed_with(finish(promise.future()), ErrorCode::io, "no disk"));
}

TEST_F(Futures, MoveTheValueToTheirOnlyReader) {
    const int* made_at = nullptr;
    const Result<std::vector<int>> values = finish(runtime.run([&] {
        std::vector<int> made(100);
        made_at = made.data();
        return made;
    }));
    EXPECT_EQ(values->data(), made_at);
}

TEST_F(Futures, AWaiterKeepsItsResultWhenTheVariableIsReassigned) {
    const Promise<int> first(runtime);
    const Promise<int> second(runtime);
    Future<int> current = first.future();
    int seen = 0;
    scope.spawn([&]() -> Task<> { seen = *co_await current; });
    tick();
    current = second.future();
    second.set(2);
    first.set(1);
    tick();
    EXPECT_EQ(seen, 1);
}

TEST_F(Futures, HoldOverAlignedValues) {
    struct alignas(256) Wide {
        int value;
    };
    const Future<Wide> future = runtime.run([] { return Wide{1}; });
    tick_until([&] { return future.done(); });
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&*future.result()) % alignof(Wide), 0);
}

TEST_F(Futures, OwningCapturesAreDestroyedOnceWhenTheCallIsStoredFirst) {
    const auto token = std::make_shared<int>(7);
    run_task([&]() -> Task<> {
        auto work = runtime.run([token] { return *token; });
        EXPECT_EQ(co_await work, 7);
        auto wait = until([token] { return *token == 7; });
        co_await wait;
    });
    EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Futures, MayBeDetachedOnAnyThread) {
    std::atomic<int> finished = 0;
    std::thread producer([&] {
        for (int job = 0; job < 1000; ++job) runtime.run([&] { ++finished; }).detach();
    });
    tick_until([&] { return finished == 1000; });
    producer.join();
    EXPECT_EQ(finished, 1000);
}

}  // namespace
}  // namespace hitchless::test
