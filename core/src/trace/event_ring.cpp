#include "trace/event_ring.hpp"

#include <algorithm>
#include <bit>

namespace hitchless::detail {
namespace {

using SlotText = std::array<char, 56>;

struct FirstSlot {
    std::int64_t nanoseconds;
    std::uint64_t thread;
    std::uint64_t value;
    const char* name;
    std::uint16_t text_size;
    EventKind kind;
    std::array<char, 29 - sizeof(const char*)> text;
};

/// Moves the start of `text` into `piece`.
template <std::size_t size>
void take_piece(std::string_view& text, std::array<char, size>& piece) noexcept {
    text.remove_prefix(text.copy(piece.data(), size));
}

}  // namespace

EventRing::EventRing(std::size_t bytes)
    : slots_(std::max(bytes, std::size_t{64} << 10) / sizeof(Slot)) {}

ProfileId EventRing::add(const TraceEvent& event, std::string_view text) noexcept {
    text = text.substr(0, longest_text);
    FirstSlot first{event.time.count(),
                    event.thread,
                    event.value,
                    event.name,
                    static_cast<std::uint16_t>(text.size()),
                    event.kind,
                    {}};
    take_piece(text, first.text);
    const std::size_t more_slots = (text.size() + sizeof(SlotText) - 1) / sizeof(SlotText);
    // Relaxed: it only hands out places. The stamps publish what is put in them.
    const std::uint64_t position = next_.fetch_add(1 + more_slots, std::memory_order_relaxed);
    store(position, Part::first, std::bit_cast<Payload>(first));
    for (std::size_t slot = 1; slot <= more_slots; ++slot) {
        SlotText piece{};
        take_piece(text, piece);
        store(position + slot, Part::rest, std::bit_cast<Payload>(piece));
    }
    return position + 1;
}

std::vector<RecordedEvent> EventRing::events() const {
    // Relaxed: see `add`.
    const std::uint64_t end = next_.load(std::memory_order_relaxed);
    const std::uint64_t held = std::min<std::uint64_t>(end, slots_.size());
    std::vector<RecordedEvent> events;
    events.reserve(static_cast<std::size_t>(held));
    for (std::uint64_t position = end - held; position < end; ++position) {
        if (!load_event(position, events.emplace_back())) events.pop_back();
    }
    return events;
}

void EventRing::store(std::uint64_t position, Part part, const Payload& payload) noexcept {
    Slot& slot = slots_[position % slots_.size()];
    const std::uint64_t claim = stamp_of(position, Part::being_written);
    // Relaxed: the exchange below decides.
    std::uint64_t stamp = slot.stamp.load(std::memory_order_relaxed);
    if (stamp > claim || stamp == stamp_of(stamp / 4, Part::being_written)) return;
    // Acquire: the last writer's words come before these.
    if (!slot.stamp.compare_exchange_strong(stamp, claim, std::memory_order_acquire)) return;
    for (std::size_t word = 0; word < payload.size(); ++word) {
        // Release: a reader that sees this word also sees the claim, and discards its copy.
        slot.words[word].store(payload[word], std::memory_order_release);
    }
    // Release: publishes the words.
    slot.stamp.store(stamp_of(position, part), std::memory_order_release);
}

/// Each acquire pairs with a release in `store`.
bool EventRing::load(std::uint64_t position, Part part, Payload& payload) const noexcept {
    const Slot& slot = slots_[position % slots_.size()];
    const std::uint64_t expected = stamp_of(position, part);
    if (slot.stamp.load(std::memory_order_acquire) != expected) return false;
    for (std::size_t word = 0; word < payload.size(); ++word) {
        payload[word] = slot.words[word].load(std::memory_order_acquire);
    }
    return slot.stamp.load(std::memory_order_acquire) == expected;
}

bool EventRing::load_event(std::uint64_t position, RecordedEvent& event) const {
    Payload payload{};
    if (!load(position, Part::first, payload)) return false;
    const auto first = std::bit_cast<FirstSlot>(payload);
    event = {{first.kind, first.name, first.value, Duration(first.nanoseconds), first.thread},
             position + 1,
             {}};
    const auto append = [&](const auto& piece) {
        event.text.append(piece.data(),
                          std::min(piece.size(), first.text_size - event.text.size()));
    };
    append(first.text);
    while (event.text.size() < first.text_size) {
        if (!load(++position, Part::rest, payload)) return false;
        append(std::bit_cast<SlotText>(payload));
    }
    return true;
}

}  // namespace hitchless::detail
