#include <memory>
#include <random>
#include <vector>

#include "stage.hpp"

namespace hitchless::test {
namespace {

class Signals : public Stage {
public:
    /// Notes each value that `source` gives, and then its error.
    template <class Source>
    Task<> drain(Source source, std::string name) {
        while (true) {
            const Result<int> value = co_await source;
            trace.push_back(name +
                            (value ? std::to_string(*value) : " " + value.error().message()));
            if (!value) break;
        }
    }
};

using Events = Signals;
using Channels = Signals;

TEST_F(Events, WakeThoseWaitingInOrderAndAreNotRemembered) {
    Event<int> hit;
    hit.fire(1);
    scope.spawn(drain(hit.next(), "a"));
    const TaskHandle cancelled = scope.spawn(drain(hit.next(), "b"));
    scope.spawn(drain(hit.next(), "c"));
    EXPECT_FALSE(hit.has_waiters());
    tick();
    EXPECT_TRUE(hit.has_waiters());
    cancelled.cancel();
    hit.fire(2);
    hit.fire(3);
    EXPECT_THAT(trace, IsEmpty());
    tick();
    EXPECT_THAT(trace, ElementsAre("a2", "c2"));
}

TEST_F(Events, OneFiredByATaskWakesItsWaitersInThatTick) {
    Event<> opened;
    scope.spawn(note_after(opened.next(), "woken"));
    scope.spawn([&]() -> Task<> {
        opened.fire();
        note("fired");
        co_return;
    });
    tick();
    EXPECT_THAT(trace, ElementsAre("fired@1", "woken@1"));
}

TEST_F(Events, MovingKeepsTheWaitersAndDestroyingCancelsThem) {
    Event<int> hit;
    scope.spawn(drain(hit.next(), "a"));
    tick();
    Event<int> moved = std::move(hit);
    moved.fire(1);
    tick();
    moved = Event<int>();
    tick();
    EXPECT_THAT(trace, ElementsAre("a1", "a cancelled"));
}

TEST_F(Channels, ASenderWaitsForRoomAndClosingKeepsWhatWasSent) {
    Channel<int> channel(2);
    const TaskHandle sender = scope.spawn([&]() -> Task<> {
        for (int item = 1; item <= 4; ++item) co_await channel.send(item);
        channel.close();
    });
    tick(2);
    EXPECT_EQ(channel.size(), 2U);
    EXPECT_FALSE(sender.done());
    scope.spawn(drain(channel.receive(), "a"));
    tick();
    EXPECT_THAT(trace, ElementsAre("a1", "a2", "a3", "a4", "a the channel is closed"));
}

TEST_F(Channels, TryingNeverWaitsAndKeepsARefusedItem) {
    Channel<std::unique_ptr<int>> channel(1);
    EXPECT_FALSE(channel.try_receive());
    EXPECT_TRUE(channel.try_send(std::make_unique<int>(1)));
    auto refused = std::make_unique<int>(2);
    EXPECT_FALSE(channel.try_send(std::move(refused)));
    EXPECT_NE(refused,
              nullptr);  // NOLINT(bugprone-use-after-move): that is the promise under test.
    channel.close();
    EXPECT_EQ(*channel.try_receive().value(), 1);
    EXPECT_FALSE(channel.try_send(nullptr));
}

TEST_F(Channels, DestroyingOneCancelsItsWaiters) {
    auto full = std::make_unique<Channel<int>>(1);
    auto empty = std::make_unique<Channel<int>>(1);
    const TaskHandle sender = scope.spawn(when_all(full->send(1), full->send(2)));
    scope.spawn(drain(empty->receive(), "a"));
    tick();
    full.reset();
    empty.reset();
    tick();
    EXPECT_TRUE(failed_with(sender.result(), ErrorCode::cancelled));
    EXPECT_THAT(trace, ElementsAre("a the channel is closed"));
}

TEST_F(Channels, ATaskMayBeCancelledAfterItsChannelHasGone) {
    auto channel = std::make_unique<Channel<std::shared_ptr<int>>>(1);
    const auto item = std::make_shared<int>();
    scope.spawn([&]() -> Task<> { co_await channel->receive(); });
    tick();
    EXPECT_TRUE(channel->try_send(item));
    channel.reset();
    scope.cancel_all();
    EXPECT_EQ(item.use_count(), 1);
}

TEST_F(Channels, AReceiveThatLosesARaceTakesNothing) {
    Channel<int> first(1);
    Channel<int> second(1);
    const TaskHandle race = scope.spawn(when_any(first.receive(), second.receive()));
    scope.spawn(drain(second.receive(), "next in line "));
    tick();
    EXPECT_TRUE(first.try_send(1));
    EXPECT_TRUE(second.try_send(2));
    second.close();
    tick();
    EXPECT_TRUE(succeeded(race.result()));
    EXPECT_THAT(trace, ElementsAre("next in line 2", HasSubstr("closed")));
}

TEST_F(Channels, ASendThatTimedOutCanBeAwaitedAgain) {
    Channel<std::unique_ptr<int>> channel(1);
    EXPECT_TRUE(channel.try_send(nullptr));
    auto send = channel.send(std::make_unique<int>(5));
    EXPECT_TRUE(failed_with(outcome_of(timeout(send, 10ms)), ErrorCode::timed_out));
    EXPECT_TRUE(channel.try_receive());
    EXPECT_TRUE(succeeded(outcome_of(timeout(send, 10ms))));
    EXPECT_EQ(*channel.try_receive().value(), 5);
}

TEST_F(Channels, RandomRacesAndCancellationsLoseAndRepeatNothing) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        const auto some_frames = [&] { return frames(static_cast<int>(random() % 3)); };
        const std::size_t capacity = 1 + random() % 3;
        Channel<int> channel(capacity);
        std::vector<int> sent;
        std::vector<int> received;
        int next = 0;
        const auto sender = [&]() -> Task<> {
            for (;; co_await frames(1)) {
                const int item = next++;
                const Result<> outcome = co_await timeout(channel.send(item), some_frames());
                if (outcome) sent.push_back(item);
            }
        };
        const auto receiver = [&]() -> Task<> {
            for (;; co_await frames(1)) {
                const Result<int> item = co_await cancel_on(channel.receive(), some_frames());
                if (item) received.push_back(*item);
            }
        };
        std::vector<TaskHandle> tasks(6);
        for (int round = 0; round < 60; ++round) {
            TaskHandle& task = tasks[random() % tasks.size()];
            task.cancel();
            task = scope.spawn(random() % 2 == 0 ? sender() : receiver());
            tick();
            ASSERT_LE(channel.size(), capacity);
            if (channel.try_send(next)) sent.push_back(next++);
        }
        scope.cancel_all();
        while (const std::optional<int> item = channel.try_receive()) received.push_back(*item);
        ASSERT_EQ(received, sent) << "seed " << seed;
        for (std::size_t room = 0; room < capacity; ++room) ASSERT_TRUE(channel.try_send(0));
    }
}

TEST_F(Channels, AJoinThatIsCutShortPutsItsItemsBackInOrder) {
    Channel<int> channel(2);
    ASSERT_TRUE(channel.try_send(1) && channel.try_send(2));
    const auto failing = outcome_of(when_all(channel.receive(), channel.receive(), fail_after(1)));
    EXPECT_TRUE(failed_with(failing, ErrorCode::not_found));
    EXPECT_FALSE(channel.try_send(3));

    const std::vector receives(3, channel.receive());
    EXPECT_TRUE(
        failed_with(outcome_of(timeout(when_all_settled(receives), 20ms)), ErrorCode::timed_out));
    EXPECT_EQ(outcome_of(when_all(channel.receive(), channel.receive())), std::tuple(1, 2));
    EXPECT_TRUE(channel.empty());
}

TEST_F(Channels, AnItemPutBackAfterItsRoomWasTakenLeavesTheCapacityAsItWas) {
    Channel<int> channel(1);
    ASSERT_TRUE(channel.try_send(1));
    const TaskHandle join = scope.spawn(when_all(channel.receive(), forever()));
    tick();
    ASSERT_TRUE(channel.try_send(2));
    join.cancel();
    EXPECT_EQ(channel.try_receive(), 1);
    EXPECT_FALSE(channel.try_send(3));
    EXPECT_EQ(channel.try_receive(), 2);
    EXPECT_TRUE(channel.try_send(3));
    EXPECT_FALSE(channel.try_send(4));
}

}  // namespace
}  // namespace hitchless::test
