#pragma once

#include <string_view>
#include <utility>

#include <hitchless/core/error.hpp>
#include <hitchless/core/profiler.hpp>

namespace hitchless::detail {

/// Reports one operation to the profiler, if there is one, which must outlive it. For one thread at
/// a time. Destroyed before `end`, it ends as cancelled. Names are string literals.
class Span {
public:
    Span() = default;
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;
    ~Span() { end(ErrorCode::cancelled); }

    /// Begins the span in its first stage.
    void begin(ProfilerHook* profiler, const char* name, std::string_view subject,
               const char* stage = "queued") noexcept {
        if (profiler == nullptr) [[likely]] {
            return;
        }
        end(ErrorCode::cancelled);
        profiler_ = profiler;
        id_ = profiler->begin_span(name, subject);
        enter(stage);
    }

    void enter(const char* stage) const noexcept {
        if (id_ != 0) [[unlikely]] {
            profiler_->enter_stage(id_, stage);
        }
    }

    /// Enters a stage that is work on this thread. The zone may outlive the span.
    [[nodiscard]] ProfileZone work(const char* stage, std::string_view subject) const noexcept {
        enter(stage);
        return zone(stage, subject);
    }

    /// Work on this thread within the current stage.
    [[nodiscard]] ProfileZone zone(const char* name, std::string_view subject) const noexcept {
        return {profiler_, name, subject, id_};
    }

    /// 0 unless it is being profiled.
    ProfileId id() const noexcept { return id_; }

    /// For two spans of one profiler.
    void swap(Span& other) noexcept { std::swap(id_, other.id_); }

    /// Only the first call counts.
    void end(std::string_view outcome) noexcept {
        if (id_ != 0) [[unlikely]] {
            profiler_->end_span(std::exchange(id_, 0), outcome);
        }
    }

    void end(ErrorCode code) noexcept {
        if (id_ != 0) end(to_string(code));
    }

    template <class T>
    void end(const Result<T>& result) noexcept {
        result ? end("ok") : end(result.error().code());
    }

private:
    ProfilerHook* profiler_ = nullptr;
    ProfileId id_ = 0;
};

}  // namespace hitchless::detail
