// Moves the shots of both sides, and sees what they hit.
#include "play/play.hpp"

namespace windward {
namespace {

bool strike_enemy(Game& game, const Shot& bolt) {
    for (Sentry& sentry : game.sentries) {
        if (sentry.health <= 0 || distance(bolt.at, sentry.at) > 42) continue;
        sentry.health -= 0.5F;
        return true;
    }
    Warden& warden = game.flight.warden;
    if (warden.presence < 1 || warden.health <= 0 || distance(bolt.at, warden.at) > 95) {
        return false;
    }
    warden.health -= 0.008F;
    game.flight.score += 10;
    return true;
}

bool strike_ship(Game& game, const Shot& orb) {
    Ship& ship = game.flight.ship;
    if (ship.shield > 0 || ship.health <= 0 || distance(orb.at, ship.at) > 24) return false;
    ship.health -= 0.12F;
    ship.shield = 0.7F;
    game.shake = 8;
    game.sound(Effect::hit);
    return true;
}

void advance(Game& game, std::span<Shot> shots, float seconds, Color color,
             bool (*strike)(Game&, const Shot&)) {
    for (Shot& shot : shots) {
        if (shot.life <= 0) continue;
        shot.at += shot.velocity * seconds;
        shot.life -= seconds;
        if (!strike(game, shot)) continue;
        shot.life = 0;
        game.sparks.burst(7, 380, {shot.at, {}, color, 11, 0.35F});
    }
}

}  // namespace

void launch(std::span<Shot> shots, Shot shot) {
    *std::ranges::min_element(shots, {}, &Shot::life) = shot;
}

hl::Task<> move_shots(Game& game) {
    for (;; co_await hl::next_frame()) {
        const float seconds = co_await hl::frame_seconds();
        advance(game, game.flight.bolts, seconds, game.tuning().bolts, strike_enemy);
        advance(game, game.flight.orbs, seconds, palette::danger, strike_ship);
        game.sparks.advance(seconds);
        game.shake = approach(game.shake, 0.0F, 6, seconds);
    }
}

}  // namespace windward
