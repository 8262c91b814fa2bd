#include <thread>

#include <hitchless/core/atomic_file.hpp>
#include <hitchless/core/trace_recorder.hpp>

#include "real_clock.hpp"
#include "trace/chrome_trace.hpp"
#include "trace/event_ring.hpp"

namespace hitchless {

using detail::EventKind;

struct TraceRecorder::State {
    explicit State(std::size_t bytes) : events(bytes) {}

    detail::TraceEvent here_and_now(EventKind kind, const char* name, std::uint64_t value) const {
        return {kind, name, value, clock.now(),
                std::hash<std::thread::id>()(std::this_thread::get_id())};
    }

    ProfileId record(EventKind kind, const char* name, std::uint64_t value,
                     std::string_view text = {}) noexcept {
        return events.add(here_and_now(kind, name, value), text);
    }

    detail::EventRing events;
    detail::EventRing thread_names{0};  ///< Apart, so that newer events do not replace them.
    detail::RealClock clock;
    Duration start = clock.now();
};

TraceRecorder::TraceRecorder(TraceOptions options) : state_(new State(options.memory_bytes)) {
    name_thread("main");
}

TraceRecorder::~TraceRecorder() = default;

Result<> TraceRecorder::write(const std::string& path) const {
    // First, since older events are being replaced while the disk is waited for.
    const std::vector<detail::RecordedEvent> events = state_->events.events();
    Result<AtomicFile> file = AtomicFile::create(path);
    if (!file) return fail(file.error());

    detail::ChromeTrace trace(state_->start);
    const auto flush = [&] {
        Result<> appended = file->append(std::as_bytes(std::span(trace.text())));
        trace.text().clear();
        return appended;
    };
    for (const detail::RecordedEvent& name : state_->thread_names.events()) trace.add(name);
    for (const detail::RecordedEvent& event : events) {
        trace.add(event);
        if (trace.text().size() < std::size_t{1} << 20) continue;
        if (Result<> flushed = flush(); !flushed) return flushed;
    }
    trace.finish();
    return flush().and_then([&] { return file->commit(); });
}

bool TraceRecorder::overflowed() const noexcept {
    return state_->events.overflowed();
}

void TraceRecorder::name_thread(const char* name) noexcept {
    state_->thread_names.add(state_->here_and_now(EventKind::thread_name, name, 0), {});
}

ProfileId TraceRecorder::begin_zone(const char* name, std::string_view subject,
                                    ProfileId span) noexcept {
    return state_->record(EventKind::zone_begin, name, span, subject);
}

void TraceRecorder::end_zone(ProfileId zone) noexcept {
    state_->record(EventKind::zone_end, nullptr, zone);
}

ProfileId TraceRecorder::begin_span(const char* name, std::string_view subject) noexcept {
    return state_->record(EventKind::span_begin, name, 0, subject);
}

void TraceRecorder::enter_stage(ProfileId span, const char* stage) noexcept {
    state_->record(EventKind::stage, stage, span);
}

void TraceRecorder::end_span(ProfileId span, std::string_view outcome) noexcept {
    state_->record(EventKind::span_end, nullptr, span, outcome);
}

void TraceRecorder::set_counter(const char* name, std::int64_t value) noexcept {
    state_->record(EventKind::counter, name, static_cast<std::uint64_t>(value));
}

}  // namespace hitchless
