#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <hitchless/core.hpp>

#include "support/gate.hpp"
#include "support/results.hpp"

namespace hitchless::test {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A runtime with one worker and a 2 ms budget. Its real time moves only when the test moves it.
class World : public testing::Test {
public:
    static constexpr Duration frame_time = 10ms;

    void tick(int count = 1) {
        for (int done = 0; done < count; ++done) runtime.tick(frame_time);
    }

    /// Ticks as results arrive from other threads. A hang is caught by CTest's timeout.
    template <class Predicate>
    void tick_until(Predicate done) {
        for (tick(); !done(); tick()) runtime.wait_for_work(1ms);
    }

    template <class T>
    Result<T> finish(Future<T> future) {
        tick_until([&] { return future.done(); });
        return future.take();
    }

    /// Runs the task that `function` makes to its end.
    template <class Function>
    void run_task(Function function) {
        const TaskHandle task = scope.spawn(std::move(function));
        tick_until([&] { return task.done(); });
        EXPECT_TRUE(succeeded(task.result()));
    }

    /// Keeps the worker inside a job until `gate` opens.
    void occupy_worker() {
        runtime.run([this] { gate.pass(); }).detach();
        gate.wait_for_arrivals();
    }

    /// Waits for the jobs queued so far at normal priority or above.
    void drain_worker() {
        EXPECT_TRUE(succeeded(finish(runtime.run([] {}))));
    }

    void TearDown() override { gate.open(); }

    Duration real_time{};
    std::vector<std::string> logged;
    std::vector<std::string> trace;
    Gate gate;
    Runtime runtime{{
        .workers = 1,
        .budget = 2ms,
        .log = [this](LogLevel, std::string_view message) { logged.emplace_back(message); },
        .clock = [this] { return real_time; },
    }};
    Scope scope{runtime};
};

/// Calls a function when destroyed.
template <class Function>
class OnExit {
public:
    explicit OnExit(Function function) : function_(std::move(function)) {}
    OnExit(const OnExit&) = delete;
    OnExit& operator=(const OnExit&) = delete;
    ~OnExit() { function_(); }

private:
    Function function_;
};

}  // namespace hitchless::test
