#pragma once

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <hitchless/core/scripts.hpp>

#include "support/results.hpp"

namespace hitchless::test {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Actor {
    int health = 100;
    bool signal = false;
    std::vector<std::string> said;
    std::function<void()> callback;
};

/// A hook or a step's callback.
inline auto saying(const char* line) {
    return [line](Actor& actor) { actor.said.emplace_back(line); };
}

inline auto say(const char* line) {
    return act(saying(line));
}

inline auto say(int number) {
    return act([number](Actor& actor) { actor.said.push_back(std::to_string(number)); });
}

inline bool signalled(const Actor& actor) {
    return actor.signal;
}

inline bool hurt(const Actor& actor) {
    return actor.health < 50;
}

/// One actor and its machine, which is made on first use. A tick is 10 ms.
class Stage : public testing::Test {
public:
    explicit Stage(StatesOptions options = {}) : states(logging(std::move(options))) {}

    Machine<Actor>& machine() {
        if (!machine_) machine_.emplace(states, actor);
        return *machine_;
    }

    /// Starts `state` and gives it its first tick.
    void enter(std::string_view state) {
        EXPECT_TRUE(succeeded(machine().start(state)));
        tick();
    }

    void play(Script<Actor> (*script)()) {
        states.add("main", script);
        enter("main");
    }

    void tick(int count = 1) {
        for (int done = 0; done < count; ++done) machine().tick(10ms);
    }

    /// Replaces the machine with a new one, restored from it. Gives the snapshot's size.
    std::size_t reload() {
        const Snapshot snapshot = machine().snapshot().value();
        destroy_machine();
        EXPECT_TRUE(succeeded(machine().restore(snapshot)));
        return snapshot.size();
    }

    void destroy_machine() { machine_.reset(); }

    /// What was said since the last call.
    std::vector<std::string> heard() { return std::exchange(actor.said, {}); }

    Actor actor;
    std::vector<std::string> logged;
    States<Actor> states;

private:
    StatesOptions logging(StatesOptions options) {
        options.log = [this](LogLevel, std::string_view message) { logged.emplace_back(message); };
        return options;
    }

    std::optional<Machine<Actor>> machine_;
};

}  // namespace hitchless::test
