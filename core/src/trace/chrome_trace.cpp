#include "trace/chrome_trace.hpp"

#include <algorithm>

#include "trace/json_text.hpp"

namespace hitchless::detail {

ChromeTrace::ChromeTrace(Duration start) : start_(start), text_(signature) {
    text_ += R"({"ph":"M","name":"process_name","pid":1,"tid":1,"args":{"name":"Hitchless"})";
}

void ChromeTrace::add(const RecordedEvent& event) {
    switch (event.kind) {
        case EventKind::thread_name:
            begin_entry('M', "thread_name", event);
            return add_argument("name", event.name);
        case EventKind::zone_begin: return begin_zone(event);
        case EventKind::zone_end: return end_zone(event);
        case EventKind::span_begin: return begin_span(event);
        case EventKind::stage:
        case EventKind::span_end: return leave_stage(event);
        case EventKind::counter:
            begin_entry('C', event.name, event);
            text_ += R"(,"args":{"value":)";
            text_ += std::to_string(static_cast<std::int64_t>(event.value)) + '}';
    }
}

void ChromeTrace::finish() {
    text_ += "}\n]}\n";
}

/// Zones are pairs of entries: one complete ('X') entry would have Perfetto sort ends before
/// beginnings of the same time, which a coarse clock makes common.
void ChromeTrace::begin_zone(const RecordedEvent& event) {
    thread_of(event).zones.push_back(event.id);
    begin_entry('B', event.name, event);
    if (spans_.contains(event.value)) {
        add_flow(event.value);
        text_ += R"(,"flow_in":true)";
    }
    add_argument("subject", event.text);
}

void ChromeTrace::end_zone(const RecordedEvent& event) {
    std::vector<ProfileId>& zones = thread_of(event).zones;
    const auto zone = std::ranges::find(zones, event.value);
    // With it end any inside it whose own ends were lost.
    for (auto open = zone; open != zones.end(); ++open) begin_entry('E', nullptr, event);
    zones.erase(zone, zones.end());
}

void ChromeTrace::begin_span(const RecordedEvent& event) {
    spans_.emplace(event.id, OpenSpan{event.name});
    begin_span_entry('b', event.name, event, event.id);
    add_flow(event.id);
    add_argument("subject", event.text);
}

void ChromeTrace::leave_stage(const RecordedEvent& event) {
    const auto found = spans_.find(event.value);
    if (found == spans_.end()) return;
    OpenSpan& span = found->second;
    if (span.stage != nullptr) begin_span_entry('e', span.stage, event, event.value);
    if (event.kind == EventKind::stage) {
        span.stage = event.name;
        return begin_span_entry('b', span.stage, event, event.value);
    }
    begin_span_entry('e', span.name, event, event.value);
    add_argument("outcome", event.text);
    spans_.erase(found);
}

ChromeTrace::Thread& ChromeTrace::thread_of(const TraceEvent& event) {
    return threads_.try_emplace(event.thread, Thread{threads_.size() + 1, {}}).first->second;
}

void ChromeTrace::begin_entry(char phase, const char* name, const TraceEvent& event) {
    text_ += "},\n{\"ph\":\"";
    text_ += phase;
    text_ += R"(","pid":1,"tid":)";
    text_ += std::to_string(thread_of(event).number);
    // Microseconds. As integers, since a locale can change how a fraction is printed.
    const std::int64_t nanoseconds = (event.time - start_).count();
    text_ += R"(,"ts":)";
    text_ += std::to_string(nanoseconds / 1000) + '.';
    text_.append(std::to_string(1000 + nanoseconds % 1000), 1);
    if (name == nullptr) return;
    text_ += R"(,"name":)";
    append_json_string(text_, name);
}

void ChromeTrace::begin_span_entry(char phase, const char* name, const TraceEvent& event,
                                   ProfileId span) {
    begin_entry(phase, name, event);
    text_ += R"(,"cat":"span","id2":{"local":")";
    text_ += std::to_string(span) + R"("})";
}

void ChromeTrace::add_flow(ProfileId span) {
    text_ += R"(,"flow_out":true,"bind_id":)";
    text_ += std::to_string(span);
}

void ChromeTrace::add_argument(std::string_view key, std::string_view value) {
    if (value.empty()) return;
    text_ += R"(,"args":{)";
    append_json_string(text_, key);
    text_ += ':';
    append_json_string(text_, value);
    text_ += '}';
}

}  // namespace hitchless::detail
