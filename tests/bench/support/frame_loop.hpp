#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench {

using Milliseconds = std::chrono::duration<double, std::milli>;

struct FrameTimes {
    static constexpr Milliseconds period{1000.0 / 60};

    /// The share of frames that ended after the next one was due, from 0 to 100.
    double late_percent() const;

    /// The time that `fraction` of the frames spent on loading, at most.
    Milliseconds loading_at(double fraction) const;

    std::vector<Milliseconds> frames;   ///< From when each was due until its end.
    std::vector<Milliseconds> loading;  ///< The part of each spent in `load`.
    Milliseconds total{};
};

/// A game's 60 Hz loop. Each frame calls `load`, then does a fixed amount of computing, which takes
/// longer if another thread takes its core.
class FrameLoop {
public:
    explicit FrameLoop(Milliseconds own_work);

    /// Runs frames until `load` returns true, and adds them to `times`.
    void run(FrameTimes& times, const std::function<bool()>& load) const;

private:
    std::size_t iterations_;
};

void print_heading();
void print_row(const std::string& name, const FrameTimes& times);

}  // namespace bench
