#pragma once

#include <chrono>
#include <cstdlib>
#include <string>
#include <thread>

#include <hitchless/core.hpp>

#include "watched_files.hpp"

namespace hitchless::test {

template <class T>
Result<T> wait_for(Runtime& runtime, Future<T> future) {
    using namespace std::chrono_literals;
    for (runtime.tick(0ms); !future.done(); runtime.tick(0ms)) runtime.wait_for_work(100ms);
    return future.take();
}

/// What slot "a" holds after the change with this number. Every seventh is a removal.
inline std::string state_after(int change) {
    if (change % 7 == 0) return "not_found";
    return std::to_string(change) + std::string(static_cast<std::size_t>(change % 5) * 3000, '.');
}

inline Result<> make_change(Runtime& runtime, const SaveSlots& saves, int change) {
    std::string state = state_after(change);
    return wait_for(runtime,
                    state == "not_found" ? saves.remove("a") : saves.write("a", std::move(state)));
}

/// A process that changes a save until it is killed.
struct Victim {
    /// Says '+' for each change that was acknowledged, and '?' if it ends unkilled. At `kill_step`
    /// it says '!', and then either stands still or runs on, to be hit inside some later step.
    template <class Say>
    [[noreturn]] void play(Say say) {
        WatchedFiles files;
        files.before = [&](const Step&) {
            if (kill_step-- == 0 && say('!') && stand_still) {
                std::this_thread::sleep_for(std::chrono::minutes(1));
                return Result<>(fail(ErrorCode::timed_out));
            }
            return Result<>();
        };
        Runtime runtime({.workers = 1});
        const SaveSlots saves(runtime, {.folder = folder}, files);
        while (make_change(runtime, saves, ++last_change) && say('+')) continue;
        say('?');
        std::_Exit(1);
    }

    std::string folder;
    int last_change;
    unsigned kill_step;
    bool stand_still;
};

}  // namespace hitchless::test
