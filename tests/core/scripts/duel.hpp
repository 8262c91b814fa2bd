#pragma once

#include <chrono>
#include <string>

#include <hitchless/core/scripts.hpp>

/// The script of version1.snapshot. Changing its steps makes that file stale.
namespace hitchless::test::duel {

using namespace std::chrono_literals;

struct Duel {
    std::int32_t dice = 0;
    std::string trace;
};

inline Script<Duel, std::int32_t> lunge(std::int32_t round) {
    const std::int32_t roll = co_await ask("roll", [](Duel& duel) { return duel.dice += 3; });
    co_await until_or_after([](Duel& duel) { return duel.dice < 0; }, 15ms);
    co_await frames(2);
    co_await delay(95ms);
    co_await act("hit", [round, roll](Duel& duel) {
        duel.trace += std::to_string(round) + ":" + std::to_string(roll) + " ";
    });
    co_return roll;
}

inline Script<Duel> fight() {
    co_await until([](Duel&) { return true; });
    co_await each_tick([](Duel&, Duration) { return true; });
    const std::string rival = co_await ask([](Duel&) { return std::string("rival"); });
    std::int32_t round = 0;
    std::int32_t total = 0;
    Checkpoint top(round, total);
    for (; round < 3; ++round) {
        co_await top;
        total += co_await lunge(round);
        total += co_await lunge(round);
    }
    auto announce =
        act([line = rival + " " + std::to_string(total)](Duel& duel) { duel.trace += line; });
    co_await announce;
    co_return finish();
}

inline States<Duel> states() {
    States<Duel> made;
    made.add("fight", fight).on_enter([](Duel& duel) { duel.trace += "enter "; });
    return made;
}

/// The duel is saved after this many ticks of 10 ms, with its dice at `saved_dice`.
inline constexpr int saved_tick = 50;
inline constexpr std::int32_t saved_dice = 12;

/// What the rest of the duel does, or else why it could not be restored.
inline std::string resume(std::string_view snapshot) {
    Duel duel{saved_dice, {}};
    Machine machine(states(), duel);
    const Result<> restored = machine.restore(std::as_bytes(std::span(snapshot)));
    if (!restored) return restored.error().message();
    int ticks = 0;
    for (; !machine.done(); ++ticks) machine.tick(10ms);
    return duel.trace + " after " + std::to_string(ticks);
}

}  // namespace hitchless::test::duel
