// Scripted bosses against the same bosses as switch machines, and the cost of saving them.
#include <cstdint>
#include <ctime>
#include <vector>

#include <hitchless/core/scripts.hpp>

#include "support/harness.hpp"

namespace {

namespace hl = hitchless;
using namespace std::chrono_literals;

constexpr hl::Duration frame = 16'666'667ns;

struct Boss {
    void fire(int shot) { effects = effects * 31 + static_cast<std::uint32_t>(shot); }
    std::uint32_t roll() { return (dice = dice * 1664525 + 1013904223) >> 16; }

    float x = 0, y = 0;
    int health = 100;
    std::uint32_t dice = 0;
    std::uint64_t effects = 0;
};

constexpr auto hurt = [](const Boss& boss) { return boss.health < 50; };

/// How long a boss waits between its shots, and before each round of them.
struct Pace {
    hl::Duration shot;
    hl::Duration rest;
};

constexpr Pace steady{2s, 1s};
constexpr Pace frantic{250ms, 500ms};

hl::Duration jitter(Boss& boss) {
    return 1ms * (boss.roll() % 1000);
}

template <const Pace& Speed>
hl::Script<Boss> calm() {
    const hl::Duration extra = co_await hl::ask(jitter);
    co_await hl::delay(Speed.rest + extra);
    for (int volley = 0; volley < 3; ++volley) {
        co_await hl::act([volley](Boss& boss) { boss.fire(volley); });
        co_await hl::delay(Speed.shot);
    }
    co_return hl::go_to("calm");
}

template <const Pace& Speed>
hl::Script<Boss> enraged() {
    for (int volley = 0; volley < 5; ++volley) {
        co_await hl::act([volley](Boss& boss) { boss.fire(10 + volley); });
        co_await hl::delay(Speed.shot / 2);
    }
    co_await hl::act([](Boss& boss) { boss.health = 100; });
    co_return hl::go_to("calm");
}

template <const Pace& Speed>
struct ScriptedBosses {
    static hl::States<Boss> define() {
        hl::States<Boss> states;
        states.add("calm", calm<Speed>).when(hurt, "enraged");
        states.add("enraged", enraged<Speed>).on_enter([](Boss& boss) { boss.fire(99); });
        return states;
    }

    explicit ScriptedBosses(std::size_t count) : bosses(count) {
        for (Boss& each : bosses) {
            each.dice = static_cast<std::uint32_t>(machines.size()) * 7919;
            bench::require(machines.emplace_back(group, each).start("calm").has_value(), "start");
        }
    }

    Boss& boss(std::size_t index) { return bosses[index]; }
    void tick() { group.tick(frame); }

    std::vector<Boss> bosses;
    hl::MachineGroup<Boss> group{define()};
    std::vector<hl::Machine<Boss>> machines;
};

/// The same behaviour by hand: one contiguous array, a state and a countdown beside each boss.
template <const Pace& Speed>
struct SwitchBosses {
    enum class State : std::uint8_t { starting, calm, enraged };

    struct Entry {
        Boss boss;
        hl::Duration timer{};
        State state = State::starting;
        int volley = 0;
    };

    explicit SwitchBosses(std::size_t count) : entries(count) {
        for (std::uint32_t index = 0; index < count; ++index)
            entries[index].boss.dice = index * 7919;
    }

    static void enter_calm(Entry& entry) {
        entry.state = State::calm;
        entry.volley = 0;
        entry.timer = Speed.rest + jitter(entry.boss);
    }

    static void update(Entry& entry) {
        entry.timer -= frame;
        if (hurt(entry.boss) && entry.state == State::calm) {
            entry.boss.fire(99);
            entry.state = State::enraged;
            entry.volley = 0;
        } else if (entry.timer > 0s) {
            return;
        }
        switch (entry.state) {
            case State::starting: return enter_calm(entry);
            case State::calm:
                if (entry.volley == 3) return enter_calm(entry);
                entry.boss.fire(entry.volley++);
                entry.timer = Speed.shot;
                return;
            case State::enraged:
                if (entry.volley == 5) {
                    entry.boss.health = 100;
                    return enter_calm(entry);
                }
                entry.boss.fire(10 + entry.volley++);
                entry.timer = Speed.shot / 2;
                return;
        }
    }

    Boss& boss(std::size_t index) { return entries[index].boss; }
    void tick() {
        for (Entry& entry : entries) update(entry);
    }

    std::vector<Entry> entries;
};

constexpr std::size_t boss_count = 10'000;

/// Processor microseconds a tick over ten seconds of play, in which five bosses a frame are hurt.
template <class Bosses>
double play(Bosses& bosses, std::size_t& victim) {
    constexpr int ticks = 600;
    const std::clock_t start = std::clock();
    for (int tick = 0; tick < ticks; ++tick) {
        for (int hit = 0; hit < 5; ++hit) {
            victim = (victim + 7919) % boss_count;
            bosses.boss(victim).health = 40;
        }
        bosses.tick();
    }
    return static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC / ticks;
}

template <const Pace& Speed>
void compare_bosses(const char* title) {
    bench::heading(title);
    ScriptedBosses<Speed> scripted(boss_count);
    SwitchBosses<Speed> by_hand(boss_count);
    std::size_t victims[2] = {};
    const auto costs =
        bench::compare({{"scripts in a MachineGroup", [&] { return play(scripted, victims[0]); }},
                        {"switch machines with timers", [&] { return play(by_hand, victims[1]); }}},
                       41, "us a tick");
    for (std::size_t index = 0; index < boss_count; ++index) {
        bench::require(scripted.boss(index).effects == by_hand.boss(index).effects, "same effects");
    }
    bench::at_least("times as fast", costs[1] / costs[0], 1);
}

void save_and_restore() {
    bench::heading("1,000 bosses in mid-fight");
    ScriptedBosses<steady> scripted(1000);
    for (int tick = 0; tick < 5000; ++tick) scripted.tick();
    std::vector<hl::Snapshot> snapshots;
    const auto save = [&] {
        snapshots.clear();
        for (const auto& machine : scripted.machines)
            snapshots.push_back(machine.snapshot().value());
    };
    const auto restore = [&] {
        for (std::size_t index = 0; index < snapshots.size(); ++index) {
            hl::Machine<Boss>& machine = scripted.machines[index];
            machine = hl::Machine(scripted.group, scripted.bosses[index]);
            if (!machine.restore(snapshots[index])) bench::require(false, "restore");
        }
    };
    const auto costs = bench::compare(
        {{"save", [&] { return bench::seconds_of(save) * 1e3; }},
         {"restore into new machines", [&] { return bench::seconds_of(restore) * 1e3; }}},
        21, "ms");
    std::printf("  a snapshot has %zu bytes\n", snapshots[0].size());
    bench::at_most("ms to save", costs[0], 2);
    bench::at_most("ms to restore", costs[1], 2);
}

template <bool Checkpointed>
hl::Script<Boss> watch() {
    hl::Checkpoint top;
    for (;;) {
        if constexpr (Checkpointed) co_await top;
        const bool low = co_await hl::ask(hurt);
        co_await hl::act([low](Boss& boss) { boss.fire(low ? 1 : 2); });
        co_await hl::delay(1s);
    }
}

void long_loops() {
    bench::heading("Restoring a loop of ask, act and delay(1s) that has run for 8 hours");
    hl::States<Boss> states;
    states.add("bare loop", watch<false>);
    states.add("with a Checkpoint", watch<true>);
    Boss boss;
    hl::Machine machine(states, boss);
    for (const char* state : {"bare loop", "with a Checkpoint"}) {
        bench::require(machine.start(state).has_value(), "start");
        for (hl::Duration time{}; time < 8h; time += 1s) machine.tick(1s);
        const hl::Snapshot snapshot = machine.snapshot().value();
        const auto restore = [&] {
            bench::require(machine.restore(snapshot).has_value(), "restore");
        };
        bench::compare({{state + (", " + std::to_string(snapshot.size())) + " bytes",
                         [&] { return bench::seconds_of(restore) * 1e6; }}},
                       21, "us");
    }
}

}  // namespace

int main() {
    compare_bosses<steady>("10,000 bosses with a health guard, firing every 2 s");
    compare_bosses<frantic>("The same, firing four times a second");
    save_and_restore();
    long_loops();
}
