#include "trace/event_ring.hpp"

#include <thread>

#include <gtest/gtest.h>

namespace hitchless::test {
namespace {

using detail::EventRing;
using detail::RecordedEvent;

/// Text that tells whether all of it came from one event.
std::string text_for(std::uint64_t value) {
    std::string text(value % 200, static_cast<char>(value));
    return text;
}

TEST(EventRing, KeepsTextOfEveryLengthUpToTheLimit) {
    EventRing ring(std::size_t{1} << 20);
    std::string text;
    while (text.size() < EventRing::longest_text + 10) {
        ring.add({}, text);
        text += static_cast<char>(text.size());
    }
    const std::vector<RecordedEvent> events = ring.events();
    ASSERT_EQ(events.size(), text.size());
    for (std::size_t size = 0; size < events.size(); ++size) {
        ASSERT_EQ(events[size].text, text.substr(0, std::min(size, EventRing::longest_text)));
    }
    EXPECT_FALSE(ring.overflowed());
}

TEST(EventRing, KeepsTheLatestEventsOnceItIsFull) {
    EventRing ring(0);
    for (std::uint64_t value = 0; value < 5000; ++value) {
        ring.add({.value = value}, text_for(value));
    }
    EXPECT_TRUE(ring.overflowed());
    const std::vector<RecordedEvent> events = ring.events();
    EXPECT_GT(events.size(), 200);
    EXPECT_LT(events.size(), 1024);
    for (std::uint64_t value = 5000 - events.size(); const RecordedEvent& event : events) {
        ASSERT_EQ(event.value, value);
        ASSERT_EQ(event.text, text_for(value++));
    }
}

TEST(EventRing, AReaderSeesOnlyWholeEventsWhileWritersLapIt) {
    EventRing ring(0);
    std::atomic<int> running = 3;
    std::vector<std::thread> writers;
    while (writers.size() < 3) {
        writers.emplace_back([&, thread = writers.size()] {
            for (std::uint64_t value = thread; value < 150'000; value += 3) {
                ring.add({.value = value, .thread = thread}, text_for(value));
            }
            --running;
        });
    }
    std::size_t seen = 0;
    std::size_t torn = 0;
    for (bool last = false; !last;) {
        last = running == 0;
        for (const RecordedEvent& event : ring.events()) {
            ++seen;
            if (event.thread != event.value % 3 || event.text != text_for(event.value)) ++torn;
        }
    }
    for (std::thread& writer : writers) writer.join();
    EXPECT_GT(seen, 0);
    EXPECT_EQ(torn, 0);
}

}  // namespace
}  // namespace hitchless::test
