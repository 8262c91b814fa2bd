#pragma once

#include <cstdint>
#include <string>

#include <hitchless/core/profiler.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless::detail {

enum class EventKind : std::uint8_t {
    thread_name,
    zone_begin,
    zone_end,
    span_begin,
    stage,
    span_end,
    counter,
};

/// One call on a profiler, less its text.
struct TraceEvent {
    EventKind kind{};
    const char* name = nullptr;
    /// The zone that ends, the span that the event belongs to, or a counter's value.
    std::uint64_t value = 0;
    Duration time{};
    std::uint64_t thread = 0;
};

struct RecordedEvent : TraceEvent {
    ProfileId id = 0;  ///< Of the zone or span that this event begins.
    std::string text;
};

}  // namespace hitchless::detail
