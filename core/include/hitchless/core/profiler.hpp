#pragma once

#include <cstdint>
#include <string_view>

namespace hitchless {

/// Whatever a profiler needs to find a zone or a span again, such as a count or a pointer.
using ProfileId = std::uint64_t;

/// Is told what a runtime does, as it happens. Override what the profiler can show.
///
/// Its methods run on any thread, several at once, so one that takes a lock can cost the main
/// thread a frame. Each `const char*` is a string literal; each view lasts only for the call.
class ProfilerHook {
public:
    virtual ~ProfilerHook() = default;

    /// Called on each of the runtime's threads before its first zone.
    virtual void name_thread(const char* /*name*/) noexcept {}

    /// A zone is a stretch of work on this thread, and ends here before any zone around it does.
    /// `subject` is a path, a URL, a slot or empty. `span` is what it works for, or 0.
    virtual ProfileId begin_zone(const char* /*name*/, std::string_view /*subject*/,
                                 ProfileId /*span*/) noexcept {
        return 0;
    }
    virtual void end_zone(ProfileId /*zone*/) noexcept {}

    /// A span is an operation that moves between threads, such as a load. Calls about one span
    /// never overlap. Return 0 to hear no more of its stages or its end.
    virtual ProfileId begin_span(const char* /*name*/, std::string_view /*subject*/) noexcept {
        return 0;
    }

    /// A stage, such as "queued", lasts until the next one or the span's end.
    virtual void enter_stage(ProfileId /*span*/, const char* /*stage*/) noexcept {}

    /// `outcome` is "ok", or the name of an error code.
    virtual void end_span(ProfileId /*span*/, std::string_view /*outcome*/) noexcept {}

    virtual void set_counter(const char* /*name*/, std::int64_t /*value*/) noexcept {}
};

/// A zone that lasts as long as this object, which must not live across a `co_await`. With a null
/// `profiler` it does nothing. `name` is a string literal. Any thread.
class ProfileZone {
public:
    [[nodiscard("name it, or the zone ends at once")]]
    ProfileZone(ProfilerHook* profiler, const char* name, std::string_view subject = {},
                ProfileId span = 0) noexcept
        : profiler_(profiler) {
        if (profiler_ != nullptr) [[unlikely]] {
            id_ = profiler_->begin_zone(name, subject, span);
        }
    }
    ProfileZone(const ProfileZone&) = delete;
    ProfileZone& operator=(const ProfileZone&) = delete;
    ~ProfileZone() {
        if (profiler_ != nullptr) [[unlikely]] {
            profiler_->end_zone(id_);
        }
    }

private:
    ProfilerHook* profiler_;
    ProfileId id_ = 0;
};

}  // namespace hitchless
