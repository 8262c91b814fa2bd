// A gate on the route, and the sentries that guard it.
#include "play/play.hpp"

namespace windward {
namespace {

hl::Task<> circle(Sentry& sentry, Vec2 gate, float angle) {
    for (;; co_await hl::next_frame()) {
        angle += 0.5F * co_await hl::frame_seconds();
        sentry.at = gate + polar(angle, 210);
    }
}

hl::Task<> snipe(Flight& flight, const Sentry& sentry) {
    for (;;) {
        co_await hl::until([&] { return distance(flight.ship.at, sentry.at) < 700; });
        for (int shot = 0; shot < 3; ++shot) {
            launch(flight.orbs, {sentry.at, polar(angle_of(flight.ship.at - sentry.at), 330), 3});
            co_await hl::delay(140ms);
        }
        co_await hl::delay(1200ms);
    }
}

hl::Task<> guard(Game& game, Sentry& sentry, Vec2 gate, float angle) {
    co_await hl::when_any(circle(sentry, gate, angle), snipe(game.flight, sentry),
                          hl::until([&] { return sentry.health <= 0; }));
    explode(game, sentry.at, 1);
    game.flight.score += 150;
}

}  // namespace

hl::Task<> pass_gate(Game& game, Vec2 gate) {
    game.sentries.clear();
    hl::Scope guards(game.world);  // However this task ends, it takes them along.
    for (int post = 0; post < 3; ++post) {
        guards.spawn(
            guard(game, game.sentries.emplace_back(Sentry{gate}), gate, turn * real(post) / 3));
    }
    co_await hl::until([&] { return distance(game.flight.ship.at, gate) < 110; });

    for (Sentry& sentry : game.sentries) {
        if (std::exchange(sentry.health, 0.0F) > 0) explode(game, sentry.at, 0.6F);
    }
    game.sparks.burst(50, 800, {gate, {}, palette::gold, 16, 0.9F});
    game.sound(Effect::chime);
    game.flight.score += 500;
}

}  // namespace windward
