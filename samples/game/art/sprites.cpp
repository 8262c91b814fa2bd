// Paints the sprites, each facing right.
#include "art/art.hpp"
#include "art/stencil.hpp"
#include "noise.hpp"
#include "palette.hpp"

namespace windward {
namespace {

constexpr Color ivory = rgb(0xf1eee4);
constexpr Color iron = rgb(0x2b2f45);
constexpr Color steel = rgb(0x596180);
constexpr Color brass = rgb(0xc79a52);

void draw_ship(Layers& layers, Vec2 point) {
    const Vec2 half{point.x, std::abs(point.y)};
    const float wing = outside_polygon(half, {{18, 0}, {-14, 41}, {-25, 42}, {-15, 0}});
    layers.plate(outside_polygon(half, {{-20, 0}, {-34, 19}, {-41, 19}, {-35, 0}}), palette::ember);
    layers.plate(wing, ivory);
    layers.flat(std::max(wing, std::abs(half.y - 33) - 4), palette::ember);
    layers.flat(std::max(wing, std::abs(half.y - 25) - 1), iron);
    layers.plate(outside_polygon(half, {{12, 12}, {12, 16}, {-23, 18}, {-23, 10}}), steel);
    const float body =
        outside_polygon(half, {{45, -1}, {24, 7}, {0, 9}, {-34, 5}, {-34, -9}, {40, -9}});
    layers.plate(body, ivory);
    layers.flat(std::max(body, 31 - half.x), palette::ember);
    layers.plate(length({(point.x - 11) * 0.38F, point.y}) - 4.6F, rgb(0x17608f));
    layers.flat(length({(point.x - 14) * 0.3F, point.y + 1.4F}) - 1.3F, palette::ice);
}

void draw_sentry(Layers& layers, Vec2 point) {
    const Vec2 arm = around(point, 3);
    layers.plate(outside_ring(point, 20, 4), brass);
    layers.plate(outside_polygon(arm, {{35, -1}, {20, 9}, {0, 8}, {0, -8}}), steel);
    layers.plate(length(point) - 14, iron);
    layers.lamp(length(point) - 6, palette::danger);
}

void draw_warden(Layers& layers, Vec2 point) {
    const Vec2 sector = around(point, 8);
    const float shine = 1 - (point.x + point.y) / 380;
    layers.plate(length(point) - 92, iron.lit(shine));
    layers.plate(outside_polygon(sector, {{88, -9}, {84, 29}, {52, 17}, {52, -9}}),
                 steel.lit(shine));
    layers.flat(outside_polygon(sector, {{66, -9}, {66, 14}, {63, 13}, {63, -9}}), iron);
    layers.lamp(outside_polygon(sector, {{77, -9}, {77, 11}, {74, 11}, {74, -9}}), palette::danger);
    layers.plate(outside_ring(point, 44, 9), brass.lit(shine));
    layers.flat(distance(around(point, 16), {44, 0}) - 1.6F, iron);
    layers.plate(length(point) - 36, iron.lit(0.6F));
    layers.lamp(outside_ring(point, 28, 2), palette::danger);
    layers.lamp(length(point) - 17, palette::danger);
}

void draw_rotor(Layers& layers, Vec2 point) {
    if (length(point) < 75) return;
    const Vec2 arm = around(point, 6);
    layers.plate(outside_ring(point, 116, 7), brass);
    layers.plate(outside_polygon(arm, {{172, -1}, {126, 25}, {84, 13}, {84, -13}}), iron);
    layers.plate(outside_polygon(arm, {{156, -1}, {126, 15}, {98, 7}, {98, -7}}), steel);
    layers.lamp(distance(arm, {125, 0}) - 5, palette::danger);
}

void draw_gate(Layers& layers, Vec2 point) {
    layers.wash(
        palette::gold.faded(0.4F * ease(length(point), 45, 92) * ease(length(point), 112, 90)));
    layers.plate(outside_ring(point, 92, 9), ivory);
    layers.lamp(outside_ring(point, 83, 2), palette::gold);
    layers.plate(outside_polygon(around(point, 4), {{112, -1}, {96, 14}, {76, -1}}), palette::gold);
}

void draw_pointer(Layers& layers, Vec2 point) {
    layers.plate(outside_polygon({point.x, std::abs(point.y)}, {{13, -1}, {-9, 11}, {-3, -1}}),
                 palette::gold);
}

void draw_orb(Layers& layers, Vec2 point) {
    layers.wash(palette::danger.faded(0.45F * std::pow(ease(length(point), 20, 0), 1.5F)));
    layers.lamp(length(point) - 7, palette::danger);
}

void draw_glow(Layers& layers, Vec2 point) {
    layers.wash(Color{}.faded(std::pow(saturate(1 - length(point) / 64), 1.8F)));
}

float cloud_density(Vec2 point, int seed, int detail) {
    const float outline = 1 - length({point.x / 250, point.y / 150});
    if (outline <= 0) return 0;
    return outline + fractal(point * 0.001F, 8, detail, seed) * 0.9F * ease(outline, 0, 0.3F) -
           0.22F;
}

void draw_cloud(Layers& layers, Vec2 point, int seed) {
    const float density = cloud_density(point, seed, 5);
    if (density <= 0) return;
    const float sunlit = density - cloud_density(point - Vec2{12, 14}, seed, 3);
    layers.wash(mix(rgb(0xb4c6e2), Color{}, ease(sunlit, -0.24F, 0.14F))
                    .faded(0.9F * ease(density, 0, 0.62F)));
}

void draw_cloud_shadow(Layers& layers, Vec2 point, int seed) {
    layers.wash(palette::night.faded(0.3F * ease(cloud_density(point, seed, 3), 0, 0.45F)));
}

}  // namespace

void add_sprites(std::vector<Recipe>& recipes) {
    const auto add = [&](const std::string& name, int width, int height, auto draw) {
        recipes.push_back({name + ".png", [=] { return paint_sprite(width, height, draw); }});
    };
    add("ship", 96, 96, draw_ship);
    add("sentry", 80, 80, draw_sentry);
    add("warden", 192, 192, draw_warden);
    add("rotor", 352, 352, draw_rotor);
    add("gate", 232, 232, draw_gate);
    add("pointer", 32, 32, draw_pointer);
    add("orb", 40, 40, draw_orb);
    add("glow", 128, 128, draw_glow);
    for (int index = 0; index < 3; ++index) {
        const int seed = 70 + 10 * index;
        add("cloud" + std::to_string(index), 480, 288,
            [=](Layers& layers, Vec2 point) { draw_cloud(layers, point, seed); });
        add("shadow" + std::to_string(index), 480, 288,
            [=](Layers& layers, Vec2 point) { draw_cloud_shadow(layers, point, seed); });
    }
}

}  // namespace windward
