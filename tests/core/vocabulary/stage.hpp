#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "support/world.hpp"

namespace hitchless::test {

/// A `World` with tasks that note what becomes of them.
class Stage : public World {
public:
    void TearDown() override {
        scope.cancel_all();
        World::TearDown();
    }

    /// Notes "`name`@frame".
    void note(const std::string& name) {
        trace.push_back(name + "@" + std::to_string(runtime.frame()));
    }

    /// Gives `value` after `count` frames. Notes "~`name`" when its locals are destroyed.
    template <class T>
    Task<T> give(std::string name, int count, T value) {
        const OnExit destroyed([&] { trace.push_back("~" + name); });
        co_await frames(count);
        co_return std::move(value);
    }

    Task<Result<int>> fail_after(int count) {
        co_await frames(count);
        co_return fail(ErrorCode::not_found, "no such level");
    }

    static Task<int> throw_after(int count) {
        co_await frames(count);
        throw std::runtime_error("boom");
    }

    static Task<> forever() { co_await frames(INT64_MAX); }

    /// Awaits `work`, which must end within 100 ticks, and sets `ticks_taken`.
    template <class T>
    T outcome_of(Task<T> work) {
        std::optional<T> outcome;
        const TaskHandle task = scope.spawn([&]() -> Task<> {
            const std::int64_t start = runtime.frame();
            outcome.emplace(co_await work);
            ticks_taken = runtime.frame() - start;
            trace.emplace_back("returned");
        });
        for (int count = 0; count < 100 && !task.done(); ++count) tick();
        task.cancel();
        return std::move(outcome).value();
    }

    /// Notes `name` once `wait` is over.
    template <class SomeWait>
    Task<> note_after(SomeWait wait, std::string name) {
        co_await wait;
        note(name);
    }

    std::int64_t ticks_taken = -1;
};

}  // namespace hitchless::test
