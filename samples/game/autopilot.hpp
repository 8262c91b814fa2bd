// The hands of `autoplay`: tasks that press keys and steer.
#pragma once

#include "game.hpp"

namespace windward {

/// Goes through SDL's queue, as a real key does.
inline hl::Task<> press(SDL_Keycode key) {
    SDL_Event event{};
    event.type = SDL_KEYDOWN;
    event.key.keysym.sym = key;
    SDL_PushEvent(&event);
    co_await hl::frames(2);
}

inline hl::Task<> menu_appears(const Game& game, std::string_view title) {
    co_await hl::until([&] { return game.ui.menu && game.ui.menu->title == title; });
}

inline hl::Task<> answer(const Game& game, std::string_view title, SDL_Keycode key) {
    co_await menu_appears(game, title);
    if (!game.options.quick) co_await hl::delay(1s);  // For whoever is watching.
    co_await press(key);
}

/// Flies from gate to gate, or in circles around the Warden, for as long as `chapter` lasts.
inline hl::Task<> fly_through(Game& game, Chapter chapter) {
    co_await hl::until([&] { return game.chapter == chapter; });
    for (const Flight& flight = game.flight; game.chapter == chapter; co_await hl::next_frame()) {
        if (flight.gates < route.size()) {
            game.controls = {.steer = route[flight.gates] - flight.ship.at, .fire = true};
        } else {
            const Vec2 away = flight.ship.at - flight.warden.at;
            const Vec2 ahead = polar(angle_of(away) + 0.9F, 330);
            game.controls = {.steer = ahead - away, .fire = true};
        }
    }
}

}  // namespace windward
