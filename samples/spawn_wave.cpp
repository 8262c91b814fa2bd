// Waves of enemies that arrive on a beat. A wave ends when all are beaten, or when its time is up.
#include <cstdio>
#include <vector>

#include <hitchless/core.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

struct Arena {
    int beaten = 0;
    int waves_cleared = 0;
};

hl::Task<> enemy(Arena& arena, int toughness) {
    co_await hl::delay(toughness * 1s);
    ++arena.beaten;
}

hl::Task<> wave(hl::Scope& level, Arena& arena, int size) {
    hl::Scope enemies(level);  // Those still standing go when the wave does.
    std::vector<hl::TaskHandle> standing;
    for (hl::Interval beat(500ms); std::ssize(standing) < size; co_await beat) {
        standing.push_back(enemies.spawn(enemy(arena, size)));
    }
    co_await hl::when_all(standing);
}

hl::Task<> survive(hl::Scope& level, Arena& arena) {
    for (const int size : {2, 4, 8}) {
        const hl::Result<> outcome = co_await hl::timeout(wave(level, arena, size), 9250ms);
        std::printf("A wave of %d: %s. %d beaten so far.\n", size,
                    outcome ? "cleared" : outcome.error().message().c_str(), arena.beaten);
        if (outcome) ++arena.waves_cleared;
    }
}

int main() {
    Arena arena;
    hl::Runtime runtime;
    hl::Scope level(runtime);
    level.spawn(survive(level, arena));
    while (!level.empty()) runtime.tick(16ms);
    return arena.waves_cleared == 2 && arena.beaten == 2 + 4 + 3 ? 0 : 1;
}
