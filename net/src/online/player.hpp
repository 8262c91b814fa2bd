#pragma once

#include <functional>
#include <set>
#include <string>

#include <hitchless/net/online.hpp>

#include "online/pacing.hpp"
#include "online/tasks.hpp"

namespace hitchless::detail {

/// What the parts of one `Online` share. Main thread.
class Player {
public:
    Player(Runtime& runtime, const OnlineOptions& options)
        : tasks(runtime),
          pacing(options),
          on_rejected_(options.on_rejected),
          on_conflict_(options.on_conflict) {}

    /// Each future ends once the game has been told.
    Future<> report(Rejection rejection) const;
    Future<> report_conflict(std::string slot) const;
    Future<> log(LogLevel level, std::string message) const;

    /// For what is retried: logs the first error of each code, but for those of being offline.
    void log_once(const Error& error);

    /// `Pacing::back_off`, which also logs a failure that lasts.
    Task<> back_off(int failures, Error error);

    /// For what is refused before it reaches the disk.
    Delivery refuse(const Error& error) const;

    OnlineTasks tasks;
    Pacing pacing;

private:
    std::function<void(const Rejection&)> on_rejected_;
    std::function<void(const std::string&)> on_conflict_;
    std::set<ErrorCode> muted_{ErrorCode::offline, ErrorCode::timed_out, ErrorCode::cancelled};
};

/// Gives what a back end's task throws as an error.
template <class T>
Task<Result<T>> catching(std::function<Task<Result<T>>()> request) {
    try {
        co_return co_await request();
    } catch (...) {
        co_return fail(error_from(std::current_exception()));
    }
}

}  // namespace hitchless::detail
