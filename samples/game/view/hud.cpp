// What the pilot sees: score, health, the way to the next gate, the map and the keys.
#include "view/view.hpp"

namespace windward {
namespace {

void draw_status(const Game& game) {
    const Canvas& canvas = game.canvas;
    const Flight& flight = game.flight;
    canvas.fill({{16, 16}, {190, 72}}, palette::panel);
    canvas.text(std::to_string(flight.score), {30, 23}, {.size = text_size::large});
    canvas.text(format("Gates %u of %zu", flight.gates, route.size()), {192, 35},
                {.size = text_size::small, .color = palette::muted, .align = align::right});
    canvas.bar({{30, 66}, {162, 6}}, flight.ship.health,
               flight.ship.health > 0.3F ? palette::mint : palette::danger);
}

void draw_warden_status(const Game& game) {
    const Canvas& canvas = game.canvas;
    canvas.fill({{420, 16}, {440, 48}}, palette::panel);
    canvas.text("THE WARDEN", {434, 24}, {.size = text_size::small, .color = palette::danger});
    canvas.text(game.warden.state(), {846, 24},
                {.size = text_size::small, .color = palette::muted, .align = align::right});
    canvas.bar({{434, 46}, {412, 6}}, game.flight.warden.health, palette::danger);
}

void draw_pointer(const Game& game) {
    const Vec2 ship = game.flight.ship.at;
    const float angle = angle_of(route[game.flight.gates] - ship);
    game.canvas.sprite(game.content[Sprite::pointer], world_origin(game) + ship + polar(angle, 100),
                       {.angle = angle});
}

/// The whole world. Tiles in memory are lit, those on their way orange, and failed ones red.
void draw_map(const Game& game) {
    constexpr float side = 160;
    constexpr float scale = side / world_side;
    constexpr Vec2 corner{20, screen_height - 50 - side};
    const Canvas& canvas = game.canvas;
    const Texture& map = game.content[Sprite::map];
    canvas.fill({corner - Vec2{4, 4}, {side + 8, side + 8}}, palette::panel);
    canvas.cover({corner, {side, side}}, map);
    canvas.fill({corner, {side, side}}, palette::night.faded(0.6F));

    constexpr Vec2 tile{tile_side, tile_side};
    for (const auto& [cell, load] : game.terrain.tiles()) {
        const Vec2 place = cell.wrapped().corner();
        const Box box{corner + place * scale, tile * scale};
        canvas.cover(box, map, {place * (1.0F / world_side), tile * (1.0F / world_side)});
        if (load.get() == nullptr) canvas.fill(box, load.done() ? palette::danger : palette::ember);
    }

    const auto mark = [&](Vec2 at, Color color) {
        const Vec2 place{real(wrap(round_down(at.x), world_side)),
                         real(wrap(round_down(at.y), world_side))};
        canvas.fill({corner + place * scale - Vec2{3, 3}, {6, 6}}, palette::night);
        canvas.fill({corner + place * scale - Vec2{2, 2}, {4, 4}}, color);
    };
    for (std::size_t gate = game.flight.gates; gate < route.size(); ++gate) {
        mark(route[gate], palette::gold);
    }
    mark(game.flight.ship.at, palette::paper);
}

void draw_keys(const Canvas& canvas) {
    canvas.fill({{0, screen_height - 30}, {screen_width, 30}}, palette::panel);
    constexpr Hint hints[] = {{"Arrows", "fly"}, {"Space", "fire"},       {"F5", "save"},
                              {"P", "pause"},    {"B", "blocking loads"}, {"Tab", "overlay"},
                              {"Esc", "quit"}};
    draw_hints(canvas, hints, screen_height - 24, text_size::small);
}

}  // namespace

void draw_hud(const Game& game) {
    if (game.chapter == Chapter::boss_fight) {
        draw_warden_status(game);
    } else if (game.flight.gates < route.size()) {
        draw_pointer(game);
    }
    draw_status(game);
    draw_map(game);
    draw_keys(game.canvas);
}

}  // namespace windward
