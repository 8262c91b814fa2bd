// A guard walks a round for as long as the level lasts, breaks off to chase a thief, and goes back.
#include <array>
#include <cmath>
#include <cstdio>

#include <hitchless/core.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

namespace {

struct Guard {
    /// True on arrival.
    bool move_towards(float target, float speed, hl::Duration delta) {
        const float reach = speed * std::chrono::duration<float>(delta).count();
        const bool arrives = std::abs(target - position) <= reach;
        position = arrives ? target : position + std::copysign(reach, target - position);
        return arrives;
    }

    float position = 0;
    float thief = 30;
    bool sees_thief = false;
    int posts_checked = 0;
    int arrests = 0;
};

hl::Script<Guard, void> check_post(float post) {
    co_await hl::each_tick(
        [post](Guard& guard, hl::Duration delta) { return guard.move_towards(post, 2, delta); });
    co_await hl::act([](Guard& guard) {
        std::printf("all quiet at %.0f m\n", guard.position);
        ++guard.posts_checked;
    });
    co_await hl::delay(1s);
}

hl::Script<Guard> patrol() {
    constexpr std::array posts{4.0F, 10.0F, 0.0F};
    std::size_t next = 0;
    hl::Checkpoint leg(next);  // Keeps saves small and quick, however long the patrol lasts.
    for (;; next = (next + 1) % posts.size()) {
        co_await leg;
        co_await check_post(posts[next]);
    }
}

hl::Next chase(Guard& guard, hl::Duration delta) {
    if (!guard.move_towards(guard.thief, 6, delta)) return hl::stay();
    std::puts("got you");
    guard.sees_thief = false;
    ++guard.arrests;
    return hl::go_to("patrol");
}

}  // namespace

int main() {
    hl::States<Guard> states;
    states.add("patrol", patrol).when(&Guard::sees_thief, "chase");
    states.add("chase", chase).on_enter([](Guard&) { std::puts("stop, thief!"); });

    Guard guard;
    hl::Machine machine(states, guard);
    if (!machine.start("patrol")) return 1;

    hl::Runtime runtime;
    hl::Scope level(runtime);
    level.spawn(machine.run());
    for (int frame = 0; frame < 28 * 50; ++frame) {
        if (frame == 9 * 50) guard.sees_thief = true;
        runtime.tick(20ms);
    }
    return guard.arrests == 1 && guard.posts_checked == 3 && machine.state() == "patrol" ? 0 : 1;
}
