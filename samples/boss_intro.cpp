// A boss's introduction as a timeline, then its fight as scripts. The game is saved in mid-fight
// and goes on from the save.
#include <cstdio>
#include <string>

#include <hitchless/core.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

namespace {

struct Boss {
    void show(const std::string& event) {
        std::puts(event.c_str());
        ++events;
    }
    void fire(int volley) {
        show("volley " + std::to_string(volley));
        health -= 15;  // The player answers each one.
    }

    int health = 100;
    int events = 0;
};

hl::Script<Boss> calm() {
    for (int volley = 0;; ++volley) {
        co_await hl::act([volley](Boss& boss) { boss.fire(volley); });
        co_await hl::delay(3s);
    }
}

hl::Script<Boss> enraged() {
    for (int volley = 0; volley < 3; ++volley) {
        co_await hl::act([volley](Boss& boss) { boss.fire(volley); });
        co_await hl::delay(2s);
    }
    const bool low = co_await hl::ask([](Boss& boss) { return boss.health < 20; });
    co_return hl::go_to(low ? "flee" : "enraged");
}

hl::States<Boss> boss_states() {
    const hl::Result<hl::Timeline<Boss>> intro = hl::Timeline<Boss>::make(
        {{.at = 0s, .action = "dim"},
         {.at = 1s, .action = "say", .text = "Who wakes me?"},
         {.at = 3s, .action = "say", .text = "No matter."}},
        {{"dim", [](Boss& boss) { boss.show("the lights dim"); }},
         {"say", [](Boss& boss, const hl::Beat& beat) { boss.show(beat.text); }}});

    hl::States<Boss> states;
    states.add("intro", intro.value(), hl::go_to("calm"));
    states.add("calm", calm).when([](const Boss& boss) { return boss.health < 50; }, "enraged");
    states.add("enraged", enraged).on_enter([](Boss& boss) { boss.show("the boss roars"); });
    states.add("flee", [](Boss& boss, hl::Duration) {
        boss.show("the boss flees");
        return hl::finish();
    });
    return states;
}

}  // namespace

int main() {
    const hl::States<Boss> states = boss_states();

    Boss boss;
    hl::Machine machine(states, boss);
    if (!machine.start("intro")) return 1;
    for (int frame = 0; frame < 13 * 60; ++frame) machine.tick(16667us);
    const hl::Result<hl::Snapshot> save = machine.snapshot();
    if (!save) return 1;
    std::printf("-- saved in %zu bytes, and loaded\n", save->size());

    Boss loaded = boss;
    hl::Machine resumed(states, loaded);
    if (!resumed.restore(*save)) return 1;
    while (!resumed.done()) resumed.tick(16667us);

    // Three beats, four volleys, a roar, three volleys and the flight: none twice, none lost.
    return resumed.result() && loaded.events == 12 ? 0 : 1;
}
