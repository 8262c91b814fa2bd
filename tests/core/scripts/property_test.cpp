#include <array>
#include <random>

#include "stage.hpp"

namespace hitchless::test {
namespace {

/// What all the machines of one run share, so that their order changes what each is told.
struct Arena {
    std::uint64_t dice = 1;
    std::uint64_t tick = 0;
    std::vector<std::array<std::uint64_t, 3>> trace;
};

constexpr std::uint64_t scramble(std::uint64_t number) {
    number = (number + 1) * 0xd1342543de82ef95;
    return number ^ number >> 29;
}

struct Fighter {
    std::uint64_t roll() const { return arena->dice = scramble(arena->dice); }
    void note(std::uint64_t effect) const { arena->trace.push_back({arena->tick, number, effect}); }
    bool one_in(std::uint64_t odds) const {
        return scramble(arena->tick * 977 + number) % odds == 0;
    }

    Arena* arena;
    std::uint64_t number;
};

Script<Fighter, std::uint64_t> block(std::uint64_t program, int depth);

Script<Fighter, void> add_block(std::uint64_t& total, std::uint64_t program, int depth) {
    const std::uint64_t value = co_await block(program, depth);
    total += value;
}

Script<Fighter, std::uint64_t> checkpointed_loop(std::uint64_t program, int depth) {
    std::uint64_t pass = 0;
    std::uint64_t total = 0;
    Checkpoint top(pass, total);
    Checkpoint middle(pass, total);
    for (; pass < program % 5; ++pass) {
        co_await top;
        co_await add_block(total, program + pass, depth);
        co_await middle;
        co_await next_frame();
    }
    co_return total;
}

/// Interprets the number `program` as a series of steps. Every answer flows into later effects.
Script<Fighter, std::uint64_t> block(std::uint64_t program, int depth) {
    std::uint64_t memory = 0;
    for (std::uint64_t length = 1 + program % 7; length > 0; --length) {
        program = scramble(program);
        const std::uint64_t operand = program >> 8;
        const Duration time = 1ms * (operand % 60);
        std::uint64_t learned = 0;
        switch (program % (depth > 0 ? 13 : 10)) {
            case 0: co_await delay(operand % 16 == 0 ? 80 * time : time); break;
            case 1: co_await steady_delay(time); break;
            case 2: co_await frames(static_cast<int>(operand % 4)); break;
            case 3: co_await until([](Fighter& self) { return self.one_in(3); }); break;
            case 4:
                learned =
                    co_await until_or_after([](Fighter& self) { return self.one_in(4); }, time);
                break;
            case 5:
                co_await each_tick([](Fighter& self, Duration) { return self.roll() % 2 == 0; });
                break;
            case 6: learned = co_await ask(&Fighter::roll); break;
            case 7: {
                const std::uint64_t branch = co_await ask(&Fighter::roll);
                program += branch % 2;
                break;
            }
            case 8:
                for (std::uint64_t left = operand % 150; left > 0; --left) {
                    learned += co_await ask([](Fighter& self) { return self.one_in(2); });
                }
                break;
            case 9: break;
            case 10: learned = co_await block(operand, depth - 1); break;
            case 11: co_await add_block(learned, operand, depth - 1); break;
            default: learned = co_await checkpointed_loop(operand, depth - 1); break;
        }
        memory = scramble(memory + learned);
        co_await act([memory](Fighter& self) { self.note(memory); });
    }
    co_return memory;
}

constexpr std::array names{"first", "second", "plain", "timeline"};

Script<Fighter> random_state() {
    const std::uint64_t program = co_await ask(&Fighter::roll);
    const std::uint64_t outcome = co_await block(program, 3);
    if (outcome % 50 == 0) co_return finish();
    co_return outcome % 10 == 0 ? stay() : go_to(names[outcome % names.size()]);
}

States<Fighter> random_states() {
    const auto noting = [](std::uint64_t effect) {
        return [effect](Fighter& self) { self.note(effect); };
    };
    const auto rarely = [](std::uint64_t odds) {
        return [odds](const Fighter& self) { return self.one_in(odds); };
    };
    States<Fighter> states({.transitions_per_tick = 2});
    states.add("first", random_state).on_enter(noting(1)).on_exit(noting(2));
    states.add("second", random_state).on_enter(noting(3)).when(rarely(41), "first");
    states.add("plain", [](Fighter& self, Duration) {
        return self.roll() % 3 == 0 ? go_to("first") : stay();
    });
    states.add("timeline",
               Timeline<Fighter>::make({{3ms, "beat"}, {20ms, "beat"}}, {{"beat", noting(4)}},
                                       {.length = 27ms, .plays = 3})
                   .value(),
               go_to("second"));
    states.when(rarely(127), "second");
    return states;
}

enum class Run : std::uint8_t { one_by_one, in_a_group, saved_at_every_tick };

/// A run that is saved rebuilds its group and machines from bytes after each tick.
auto trace_of(unsigned seed, std::uint64_t count, Run run) {
    const States<Fighter> states = random_states();
    Arena arena{.dice = seed, .trace = {}};
    std::vector<Fighter> fighters(count);
    for (std::uint64_t number = 0; number < count; ++number) fighters[number] = {&arena, number};

    MachineGroup group(states);
    std::vector<Machine<Fighter>> machines;
    for (Fighter& fighter : fighters) {
        machines.push_back(run == Run::one_by_one ? Machine(states, fighter)
                                                  : Machine(group, fighter));
        EXPECT_TRUE(succeeded(machines.back().start("first")));
    }
    std::mt19937 random(seed);
    for (; arena.tick < 150; ++arena.tick) {
        if (run == Run::saved_at_every_tick) {
            MachineGroup fresh(states);
            for (Fighter& fighter : fighters) {
                Machine<Fighter>& machine = machines[fighter.number];
                const Snapshot snapshot = machine.snapshot().value();
                machine = Machine(fresh, fighter);
                EXPECT_TRUE(succeeded(machine.restore(snapshot)));
                EXPECT_EQ(machine.snapshot().value(), snapshot);
            }
            group = std::move(fresh);
        }
        const auto microseconds = random() % 40 == 0 ? random() % 5'000'000 : random() % 35'000;
        const Duration delta = 1us * (random() % 10 == 0 ? 0 : microseconds);
        group.tick(delta);
        if (run != Run::one_by_one) continue;
        for (Machine<Fighter>& machine : machines) machine.tick(delta);
    }
    return arena.trace;
}

TEST(RandomScripts, SavingAndRestoringAtEveryTickChangesNoEffectNorTheirOrder) {
    std::size_t effects = 0;
    for (unsigned seed = 0; seed < 60; ++seed) {
        const std::uint64_t count = seed == 0 ? 70 : 1 + seed % 4;
        const auto unbroken = trace_of(seed, count, Run::in_a_group);
        ASSERT_EQ(trace_of(seed, count, Run::saved_at_every_tick), unbroken) << "seed " << seed;
        effects += unbroken.size();
    }
    EXPECT_GT(effects, 15'000U);
}

TEST(RandomScripts, AGroupDoesWhatItsMachinesWouldDoTickedOneByOne) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        const std::uint64_t count = seed == 0 ? 130 : 3;
        ASSERT_EQ(trace_of(seed, count, Run::one_by_one), trace_of(seed, count, Run::in_a_group))
            << "seed " << seed;
    }
}

}  // namespace
}  // namespace hitchless::test
