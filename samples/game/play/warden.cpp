// The boss. Its attacks are scripts, not tasks, so a save can hold one that is half done: the loop
// counters and the answers to `ask` come back, and no volley is fired twice.
#include "play/play.hpp"

namespace windward {
namespace {

/// Fires `count` orbs, `apart` radians from each other, around the direction `angle`.
auto volley(int count, float angle, float apart, float speed) {
    return hl::act("volley", [=](Game& game) {
        Warden& warden = game.flight.warden;
        for (int orb = 0; orb < count; ++orb) {
            const Vec2 way = polar(angle + apart * (real(orb) - real(count - 1) / 2));
            launch(game.flight.orbs, {warden.at + way * 50, way * speed, 3.4F});
        }
        ++warden.volleys;
    });
}

hl::Script<Game, void> charge_up() {
    co_await hl::each_tick([](Game& game, hl::Duration delta) {
        return (game.flight.warden.charge += 1.4F * hl::seconds(delta)) >= 1;
    });
    co_await hl::act([](Game& game) { game.flight.warden.charge = 0; });
}

hl::Script<Game> spiral() {
    co_await charge_up();
    for (int step = 0; step < spiral_volleys; ++step) {
        co_await volley(5, 0.13F * real(step), turn / 5, 240);
        co_await hl::delay(110ms);
    }
    co_return hl::go_to("hunt");
}

hl::Script<Game> hunt() {
    for (int burst = 0; burst < 3; ++burst) {
        co_await hl::delay(600ms);
        const float aim = co_await hl::ask(
            [](Game& game) { return angle_of(game.flight.ship.at - game.flight.warden.at); });
        for (int width = 1; width <= 4; ++width) {
            co_await volley(width, aim, 0.13F, 440);
            co_await hl::delay(90ms);
        }
    }
    const bool hurt = co_await hl::ask([](Game& game) { return game.flight.warden.health < 0.6F; });
    co_return hl::go_to(hurt ? "ram" : "spiral");
}

hl::Script<Game> ram() {
    const Vec2 target = co_await hl::ask([](Game& game) { return game.flight.ship.at; });
    co_await charge_up();
    co_await hl::each_tick([target](Game& game, hl::Duration delta) {
        Vec2& at = game.flight.warden.at;
        at = approach(at, target, 4, hl::seconds(delta));
        return distance(at, target) < 30;
    });
    for (int ring = 0; ring < 3; ++ring) {
        co_await volley(24, real(ring) * turn / 48, turn / 24, 300);
        co_await hl::delay(300ms);
    }
    co_return hl::go_to("spiral");
}

hl::Script<Game> fall() {
    co_await hl::act([](Game& game) { game.flight.orbs = {}; });
    for (int blast = 0; blast < 8; ++blast) {
        const Vec2 offset = polar(2.4F * real(blast), 100);
        co_await hl::act(
            [offset](Game& game) { explode(game, game.flight.warden.at + offset, 1); });
        co_await hl::delay(180ms);
    }
    co_await hl::act([](Game& game) { explode(game, game.flight.warden.at, 2.4F); });
    co_await hl::each_tick([](Game& game, hl::Duration delta) {
        float& presence = game.flight.warden.presence;
        presence = saturate(presence - hl::seconds(delta));
        return presence == 0;
    });
    co_return hl::finish();
}

}  // namespace

hl::States<Game> warden_states() {
    hl::States<Game> states;
    states.add("spiral", spiral);
    states.add("hunt", hunt);
    states.add("ram", ram);
    states.add("fall", fall);
    states.when([](const Game& game) { return game.flight.warden.health <= 0; }, "fall");
    return states;
}

hl::Task<> hover_warden(Game& game) {
    co_await hl::until([&] { return game.flight.warden.presence > 0; });
    for (Warden& warden = game.flight.warden;; co_await hl::next_frame()) {
        const float seconds = co_await hl::frame_seconds();
        warden.spin += (0.6F + 5 * warden.charge) * seconds;

        // There is no running away from it.
        const bool chasing = game.chapter == Chapter::boss_fight && game.warden.state() != "ram";
        const float lead = distance(warden.at, game.flight.ship.at) - 480;
        if (chasing && lead > 0) {
            warden.at += polar(angle_of(game.flight.ship.at - warden.at), 2 * lead * seconds);
        }
    }
}

}  // namespace windward
