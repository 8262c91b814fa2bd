#include <algorithm>
#include <array>
#include <cstdio>

#include <hitchless/core/inspector.hpp>

#include "runner/strand_name.hpp"
#include "runtime_parts.hpp"

namespace hitchless {
namespace {

using detail::Strand;
using detail::Wait;

std::string in_seconds(Duration duration) {
    const long long milliseconds = duration / std::chrono::milliseconds(1);
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%lld.%03lld s", milliseconds / 1000,
                  milliseconds % 1000);
    return text.data();
}

struct Waiting {
    WaitKind kind;
    std::string words;
};

Waiting waiting_of(const Strand& strand) {
    detail::Runner& runner = detail::Runner::of(strand);
    detail::Schedule& schedule = *strand.schedule;
    const auto left = [&](std::int64_t now) {
        return std::max<std::int64_t>(schedule.timers_for(strand.wait).deadline_of(strand) - now,
                                      0);
    };
    const auto time_left = [&](Duration now) {
        return in_seconds(Duration(left(now.count()))) + " more of ";
    };
    if (runner.running() == &strand) return {WaitKind::running, "nothing"};
    switch (strand.wait) {
        case Wait::next_frame: return {WaitKind::next_frame, "the next frame"};
        case Wait::frames:
            return {WaitKind::frames, std::to_string(left(schedule.clock.frame)) + " more frames"};
        case Wait::game_time:
            return {WaitKind::game_time, time_left(schedule.clock.now) + "game time"};
        case Wait::real_time:
            return {WaitKind::real_time, time_left(runner.budget().clock().now()) + "real time"};
        case Wait::fixed_step: return {WaitKind::fixed_step, "a fixed step"};
        case Wait::end_of_frame: return {WaitKind::end_of_frame, "the end of the frame"};
        case Wait::budget: return {WaitKind::budget, "its turn in the budget"};
        case Wait::condition: return {WaitKind::condition, "a condition"};
        case Wait::signal: return {WaitKind::signal, strand.awaited};
        case Wait::join: return {WaitKind::join, "its branches"};
        case Wait::transfer:
        case Wait::woken:
        case Wait::ended: break;
    }
    return {WaitKind::ready, "its turn"};
}

/// The names of the strand's coroutines, outermost first, without the library's wrappers.
std::vector<std::string> chain_of(const Strand& strand) {
    std::vector<std::string> chain;
    for (const auto* frame = strand.innermost; frame != nullptr; frame = frame->caller) {
        if (frame->function != nullptr) chain.emplace_back(detail::display_name(frame->function));
    }
    std::ranges::reverse(chain);
    return chain;
}

TaskInfo info_of(const Strand& strand) {
    TaskInfo info;
    info.children = chain_of(strand);
    if (!info.children.empty()) {
        info.name = std::move(info.children.front());
        info.children.erase(info.children.begin());
    }
    if (strand.root == &strand) info.name = detail::display_name(strand);

    auto [kind, words] = waiting_of(strand);
    info.wait = kind;
    info.waits_for = std::move(words);

    // The runner keeps no record of these, which is part of what makes them cheap.
    const bool timed =
        kind != WaitKind::running && kind != WaitKind::next_frame && strand.wait != Wait::transfer;
    const Duration now = strand.schedule->clock.now;
    info.since = timed ? strand.waiting_since : now;
    info.waited = now - info.since;
    info.paused = strand.schedule->pace.paused;
    if (kind == WaitKind::join) {
        for (const Strand& branch : strand.join->branches) info.branches.push_back(info_of(branch));
    }
    return info;
}

void collect(const detail::ScopeState& scope, std::vector<TaskInfo>& tasks) {
    for (const Strand& task : scope.tasks()) tasks.push_back(info_of(task));
    for (const detail::ScopeState& nested : scope.nested()) collect(nested, tasks);
}

void append(const std::vector<TaskInfo>& tasks, std::size_t depth, std::string& text) {
    for (const TaskInfo& task : tasks) {
        text.append(2 * depth, ' ') += task.name;
        for (const std::string& child : task.children) text += " > " + child;
        if (!task.name.empty()) text += ": ";
        text += task.wait == WaitKind::running ? "runs" : "waits for " + task.waits_for;
        if (task.waited > Duration::zero()) text += ", " + in_seconds(task.waited) + " so far";
        if (task.paused && depth == 0) text += " (paused)";
        text += '\n';
        append(task.branches, depth + 1, text);
    }
}

}  // namespace

std::vector<TaskInfo> inspect(const Runtime& runtime) {
    std::vector<TaskInfo> tasks;
    collect(runtime.parts().runner.root_scope(), tasks);
    return tasks;
}

std::string to_string(const std::vector<TaskInfo>& tasks) {
    std::string text;
    append(tasks, 0, text);
    return text;
}

}  // namespace hitchless
