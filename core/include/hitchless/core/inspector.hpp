#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <hitchless/core/time.hpp>

namespace hitchless {

class Runtime;

enum class WaitKind : std::uint8_t {
    running,  ///< It is the one that called `inspect`.
    ready,    ///< Its wait is over, and it resumes as soon as it can.
    next_frame,
    frames,
    game_time,
    real_time,
    fixed_step,
    end_of_frame,
    budget,
    condition,
    signal,  ///< A future, load, event, channel or another task.
    join,    ///< Its `branches`.
};

/// A live task, or one branch of a combinator that a task awaits.
struct TaskInfo {
    /// As given to `spawn`, or else the coroutine's own. Empty for a branch that is a bare wait.
    std::string name;

    /// The chain of child tasks that it awaits, outermost first. The last is the one that waits.
    std::vector<std::string> children;

    WaitKind wait = WaitKind::ready;

    /// The wait in words, such as "1.500 s more of game time" or the path of a load.
    std::string waits_for;

    /// When the wait began and how long it has lasted, in the game time of the task's scope. A wait
    /// for the next frame always counts as just begun.
    Duration since{};
    Duration waited{};

    /// Whether it stood still in the latest tick because a scope around it is paused.
    bool paused = false;

    std::vector<TaskInfo> branches;
};

/// Every live task: scope by scope, outer before nested, and oldest first in each. Tasks pay
/// nothing for this until it is called. Main thread, inside or outside a tick.
std::vector<TaskInfo> inspect(const Runtime& runtime);

/// One line for each task, with its branches indented below it. Any thread.
std::string to_string(const std::vector<TaskInfo>& tasks);

}  // namespace hitchless
