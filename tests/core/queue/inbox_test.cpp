#include "queue/inbox.hpp"

#include <array>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace hitchless::detail {
namespace {

struct Item : ListNode<Item> {
    std::size_t producer = 0;
    std::size_t serial = 0;
};

TEST(Inbox, KeepsEachProducersOrderAndLosesNothing) {
    constexpr std::size_t producer_count = 4;
    constexpr std::size_t each = 20'000;
    std::vector<Item> items(producer_count * each);
    Inbox<Item> inbox;
    std::vector<std::jthread> producers;
    producers.reserve(producer_count);
    for (std::size_t producer = 0; producer < producer_count; ++producer) {
        producers.emplace_back([&, producer] {
            for (std::size_t serial = 0; serial < each; ++serial) {
                Item& item = items[producer * each + serial];
                item.producer = producer;
                item.serial = serial;
                inbox.push(item);
            }
        });
    }
    std::array<std::size_t, producer_count> expected{};
    for (std::size_t received = 0; received < items.size();) {
        IntrusiveList<Item> in_order = inbox.take().take_in_order();
        for (; const Item* item = in_order.pop_front(); ++received) {
            ASSERT_EQ(item->serial, expected[item->producer]++);
        }
    }
}

TEST(Inbox, AsksExactlyOnePushToWakeASleeper) {
    std::array<Item, 2> items;
    Inbox<Item> inbox;
    ASSERT_TRUE(inbox.begin_sleep());
    EXPECT_EQ(inbox.push(items[0]), Pushed::wake_consumer);
    EXPECT_EQ(inbox.push(items[1]), Pushed::queued);
    EXPECT_FALSE(inbox.cancel_sleep());
    EXPECT_FALSE(inbox.begin_sleep());
}

TEST(Inbox, HandsOverWhatIsLeftWhenClosedAndRefusesTheRest) {
    std::array<Item, 2> items;
    Inbox<Item> inbox;
    inbox.push(items[0]);
    auto left = inbox.close();
    EXPECT_EQ(inbox.push(items[1]), Pushed::refused);
    EXPECT_EQ(&left.pop_newest(), items.data());
    EXPECT_TRUE(left.empty());
}

}  // namespace
}  // namespace hitchless::detail
