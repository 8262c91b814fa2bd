// A pause menu that fades in and out while gameplay stands still.
#include <cstdio>

#include <hitchless/core.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

struct Game {
    float distance = 0;
    float darkness = 0;
};

hl::Task<> run(Game& game) {
    for (;; co_await hl::next_frame()) game.distance += 5 * hl::seconds(co_await hl::frame_delta());
}

hl::Task<hl::Result<>> pause_menu(Game& game, hl::Scope& gameplay) {
    co_await hl::delay(1s);
    gameplay.set_paused(true);
    co_await hl::end_of_frame();  // The pause begins with the next tick.
    const float paused_at = game.distance;

    co_await hl::tween(300ms, [&](float progress) { game.darkness = progress; });
    std::printf("Paused:  darkness %.1f, at %.2f m\n", game.darkness, game.distance);
    co_await hl::delay(2s);
    co_await hl::tween(300ms, [&](float progress) { game.darkness = 1 - progress; });
    std::printf("Resumed: darkness %.1f, at %.2f m\n", game.darkness, game.distance);
    if (game.distance != paused_at)
        co_return hl::fail(hl::ErrorCode::cancelled, "gameplay went on");

    gameplay.set_paused(false);
    co_return co_await hl::timeout(hl::until([&] { return game.distance > paused_at; }), 1s);
}

int main() {
    Game game;
    hl::Runtime runtime;
    hl::Scope gameplay(runtime);
    hl::Scope menus(gameplay, hl::Timing::independent);
    gameplay.spawn(run(game));
    const hl::TaskHandle menu = menus.spawn(pause_menu(game, gameplay));
    while (!menu.done()) runtime.tick(16ms);
    return menu.result() && game.darkness == 0 ? 0 : 1;
}
