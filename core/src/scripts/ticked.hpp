#pragma once

#include <cstdint>
#include <optional>

#include <hitchless/core/detail/dispatch.hpp>
#include <hitchless/core/error.hpp>
#include <hitchless/core/scripts/next.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless::detail {

/// The time of a group, or of a machine that is ticked on its own.
struct ScriptClock {
    void begin_tick(Duration tick_delta) noexcept {
        if (ticking) misuse("a machine or group cannot be ticked from inside its own tick");
        ticking = true;
        delta = tick_delta;
        now = saturating_add(now, delta);
    }

    Duration now{};
    Duration delta{};
    /// What the state that is running has returned. One at a time runs, and this stays in cache.
    std::optional<Next> returned;
    bool ticking = false;
    bool driven = false;               ///< By a `run()` task.
    Dispatcher* dispatcher = nullptr;  ///< Of that task, once it has started.
};

/// Kept alive by its handle, its tasks and any tick in progress. Main thread only.
template <class Derived>
class Retained {
public:
    void retain() noexcept { ++references_; }
    void release() noexcept {
        if (--references_ == 0) delete static_cast<Derived*>(this);
    }

private:
    friend Derived;
    Retained() = default;

    std::uint32_t references_ = 1;
};

}  // namespace hitchless::detail
