#include "play/play.hpp"

namespace windward {
namespace {

constexpr Speaker pilot{"KESTREL", palette::gold};
constexpr Speaker machine{"THE WARDEN", palette::danger};

hl::Task<> descend(Game& game) {
    Warden& warden = game.flight.warden;
    const Vec2 post = game.flight.ship.at + Vec2{460, 0};
    for (hl::Tween descent(2s); co_await descent;) {
        warden.presence = ease(descent.progress());
        warden.at = post + Vec2{700, -260} * (1 - warden.presence);
        game.shake = 3;
    }
    game.sound(Effect::blast);
}

}  // namespace

hl::Task<> meet_the_warden(Game& game) {
    game.chapter = Chapter::cutscene;
    co_await fade_to(game, 1);
    game.flight.ship.velocity = {};
    game.flight.ship.heading = 0;
    game.flight.warden = {};
    game.flight.orbs = {};
    game.ui.letterbox = 1;
    co_await fade_to(game, 0, 700ms);

    co_await say(game, pilot, "That was the last gate. So why is the sky going dark?");
    co_await descend(game);
    co_await say(game, machine, "Nothing crosses my sea without waiting for it.");
    co_await say(game, pilot, "I have not waited for anything since I took off.");

    co_await hl::tween(500ms, [&](float progress) { game.ui.letterbox = 1 - ease(progress); });
    game.ui.notify("Save with F5 in the middle of an attack, quit, and come back");
}

}  // namespace windward
