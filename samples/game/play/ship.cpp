// The player's ship, its guns and the camera that follows it.
#include "play/play.hpp"

namespace windward {
namespace {

Controls controls_in_force(const Game& game) {
    const bool flying = game.chapter != Chapter::cutscene && game.flight.ship.health > 0;
    return flying ? game.controls : Controls{};
}

void leave_trail(Game& game, Vec2 from) {
    const Ship& ship = game.flight.ship;
    for (const float side : {-14.0F, 14.0F}) {
        const Vec2 nozzle = polar(ship.heading, -27) + polar(ship.heading + turn / 4, side);
        for (const float part : {0.5F, 1.0F}) {
            game.sparks.burst(1, 14,
                              {mix(from, ship.at, part) + nozzle, polar(ship.heading, -170),
                               game.tuning().trail, 15, 0.5F});
        }
    }
}

/// The guns turn to the nearest enemy in range.
float aim(const Game& game) {
    const Ship& ship = game.flight.ship;
    Vec2 nearest = polar(ship.heading, 620);
    const auto consider = [&](Vec2 enemy) {
        if (distance(enemy, ship.at) < length(nearest)) nearest = enemy - ship.at;
    };
    for (const Sentry& sentry : game.sentries) {
        if (sentry.health > 0) consider(sentry.at);
    }
    if (game.chapter == Chapter::boss_fight) consider(game.flight.warden.at);
    return angle_of(nearest);
}

}  // namespace

hl::Task<> fly_ship(Game& game) {
    for (Ship& ship = game.flight.ship; ship.health > 0; co_await hl::next_frame()) {
        const float seconds = co_await hl::frame_seconds();
        const Vec2 steer = controls_in_force(game).steer;
        Vec2 thrust;
        if (length(steer) > 0) {
            ship.heading +=
                approach(0.0F, std::remainder(angle_of(steer) - ship.heading, turn), 7, seconds);
            thrust = polar(ship.heading, game.tuning().speed);
        }
        const Vec2 from = ship.at;
        ship.velocity = approach(ship.velocity, thrust, 3, seconds);
        ship.at += ship.velocity * seconds;
        ship.shield = std::max(0.0F, ship.shield - seconds);
        ship.health = std::min(1.0F, ship.health + 0.02F * seconds);
        if (game.chapter != Chapter::cutscene) game.flight.seconds += seconds;
        leave_trail(game, from);
    }
}

hl::Task<> fire_guns(Game& game) {
    for (const Ship& ship = game.flight.ship;;) {
        co_await hl::until([&] { return controls_in_force(game).fire; });
        const float angle = aim(game);
        launch(game.flight.bolts, {ship.at + polar(angle, 30), polar(angle, 1400), 0.6F});
        game.sound(Effect::shot);
        co_await hl::delay(1s / game.tuning().shots_per_second);
    }
}

hl::Task<> follow_ship(Game& game) {
    for (const Flight& flight = game.flight;; co_await hl::next_frame()) {
        const float seconds = co_await hl::frame_seconds();
        const Vec2 ahead = flight.ship.at + flight.ship.velocity * 0.35F;
        const Vec2 to_warden = flight.warden.at - ahead;
        const float pull = std::min(0.5F, 300 / (length(to_warden) + 1)) * flight.warden.presence;
        const bool covered = game.ui.overlay && game.chapter != Chapter::cutscene;
        const Vec2 clear_of_overlay{covered ? 110.0F : 0.0F, 0};
        game.camera =
            approach(game.camera, ahead + to_warden * pull + clear_of_overlay, 4, seconds);
    }
}

}  // namespace windward
