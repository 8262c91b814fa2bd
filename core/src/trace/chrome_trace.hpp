#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "trace/event.hpp"

namespace hitchless::detail {

/// Turns events into Chrome's JSON trace format. A zone is a slice of its thread, a span is an
/// asynchronous slice with its stages inside, and a flow leads from a span through its zones.
///
/// What ends without having begun is left out, so the events may start anywhere.
class ChromeTrace {
public:
    /// What every trace begins with.
    static constexpr std::string_view signature = R"({"traceEvents":[)";

    /// Times are counted from `start`, which no event precedes.
    explicit ChromeTrace(Duration start);

    void add(const RecordedEvent& event);
    void finish();

    /// The text so far, which the caller may write out and clear.
    std::string& text() noexcept { return text_; }

private:
    struct Thread {
        std::size_t number;
        std::vector<ProfileId> zones;  ///< Those that are open, outermost first.
    };
    struct OpenSpan {
        const char* name;
        const char* stage = nullptr;
    };

    void begin_zone(const RecordedEvent& event);
    void end_zone(const RecordedEvent& event);
    void begin_span(const RecordedEvent& event);
    void leave_stage(const RecordedEvent& event);

    Thread& thread_of(const TraceEvent& event);

    /// Ends the entry before, and writes the fields that all have.
    void begin_entry(char phase, const char* name, const TraceEvent& event);
    void begin_span_entry(char phase, const char* name, const TraceEvent& event, ProfileId span);
    void add_flow(ProfileId span);
    void add_argument(std::string_view key, std::string_view value);

    Duration start_;
    std::string text_;
    std::unordered_map<std::uint64_t, Thread> threads_;
    std::unordered_map<ProfileId, OpenSpan> spans_;
};

}  // namespace hitchless::detail
