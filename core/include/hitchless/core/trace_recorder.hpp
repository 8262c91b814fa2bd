#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <hitchless/core/detail/unique.hpp>
#include <hitchless/core/error.hpp>
#include <hitchless/core/profiler.hpp>

namespace hitchless {

struct TraceOptions {
    /// Taken at once, and at least 64 KiB. When it is full, new events replace the oldest.
    std::size_t memory_bytes = std::size_t{32} << 20;
};

/// A profiler that keeps the latest events in memory, and writes them as a file that Perfetto
/// opens. Recording takes no lock, allocates nothing and does no I/O. Runtimes may share one.
class TraceRecorder final : public ProfilerHook {
public:
    explicit TraceRecorder(TraceOptions options = {});
    ~TraceRecorder() override;

    /// Replaces the file at `path` with what is held now, in Chrome's JSON trace format. Recording
    /// goes on meanwhile. Any thread; it blocks, so a game calls it through `Runtime::run`.
    Result<> write(const std::string& path) const;

    /// Whether the oldest events have made way for newer ones. Any thread.
    bool overflowed() const noexcept;

    void name_thread(const char* name) noexcept override;
    ProfileId begin_zone(const char* name, std::string_view subject,
                         ProfileId span) noexcept override;
    void end_zone(ProfileId zone) noexcept override;
    ProfileId begin_span(const char* name, std::string_view subject) noexcept override;
    void enter_stage(ProfileId span, const char* stage) noexcept override;
    void end_span(ProfileId span, std::string_view outcome) noexcept override;
    void set_counter(const char* name, std::int64_t value) noexcept override;

private:
    struct State;

    detail::Unique<State> state_;
};

}  // namespace hitchless
