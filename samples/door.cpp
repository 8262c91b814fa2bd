// A door that opens when its plate is stepped on, and shuts once the plate has been left alone.
#include <cstdio>

#include <hitchless/core.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

struct Door {
    hl::Event<> stepped_on;
    float angle = 0;
    int times_opened = 0;
};

hl::Task<> operate(Door& door) {
    while (co_await door.stepped_on) {
        std::puts("The door opens.");
        ++door.times_opened;
        for (hl::Tween swing(400ms); co_await swing;) door.angle = 90 * swing.progress();

        while (co_await hl::timeout(door.stepped_on, 2s)) std::puts("It is held open.");

        for (hl::Tween swing(800ms); co_await swing;) door.angle = 90 * (1 - swing.progress());
        std::puts("The door has shut.");
    }
}

hl::Task<> walk_through_twice(Door& door) {
    for (int pass = 0; pass < 2; ++pass) {
        co_await hl::delay(1500ms);
        door.stepped_on.fire();
    }
    co_await hl::wait_while([&] { return door.angle > 0; });
}

int main() {
    Door door;
    hl::Runtime runtime;
    hl::Scope level(runtime);
    level.spawn(operate(door));
    const hl::TaskHandle player = level.spawn(walk_through_twice(door));
    while (!player.done()) runtime.tick(16ms);
    return door.times_opened == 1 && runtime.time() > 5800ms ? 0 : 1;
}
