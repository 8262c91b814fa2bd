// The world, from the sea up to the clouds.
#include "noise.hpp"
#include "view/view.hpp"

namespace windward {
namespace {

/// From a thing in the air to its shadow.
constexpr Vec2 sunlight{26, 34};

class WorldPainter {
public:
    explicit WorldPainter(const Game& game)
        : game_(game),
          canvas_(game.canvas),
          origin_(world_origin(game)),
          time_(hl::seconds(game.runtime.time())) {}

    void terrain() const {
        for (const auto& [cell, load] : game_.terrain.tiles()) {
            const Box box{origin_ + cell.corner(), {tile_side, tile_side}};
            const Vec2 end = box.corner + box.size;
            if (end.x < 0 || end.y < 0 || box.corner.x > screen_width ||
                box.corner.y > screen_height)
                continue;
            if (const Tile* tile = load.get()) {
                canvas_.cover(box, *tile);
            } else {  // It is late, so a blurred piece of the map stands in.
                constexpr float to_map = 1.0F / world_side;
                canvas_.cover(box, game_.content[Sprite::map],
                              {cell.wrapped().corner() * to_map, box.size * to_map});
            }
        }
    }

    /// One cloud drifts in each square of a grid. `height` makes them slide over the ground.
    void clouds(Sprite first_shape, Vec2 offset, float height, float opacity) const {
        if (opacity <= 0) return;
        constexpr float square = 760;
        const Vec2 wind = Vec2{-16, 5} * time_;
        const Vec2 middle = (game_.camera - wind) * (1 / square);
        for (int row = round_down(middle.y) - 1; row <= round_down(middle.y) + 2; ++row) {
            for (int column = round_down(middle.x) - 1; column <= round_down(middle.x) + 2;
                 ++column) {
                const Vec2 place = Vec2{real(column) + scatter(column, row, 1) * 0.3F,
                                        real(row) + scatter(column, row, 2) * 0.3F} *
                                   square;
                const Vec2 from_middle = origin_ + place + wind + offset - screen_middle;
                const auto shape =
                    static_cast<Sprite>(static_cast<int>(first_shape) + wrap(column + 2 * row, 3));
                canvas_.sprite(game_.content[shape], screen_middle + from_middle * (1 + height),
                               {.tint = Color{}.faded(opacity)});
            }
        }
    }

    void gate() const {
        if (game_.flight.gates >= route.size()) return;
        craft(Sprite::gate, route[game_.flight.gates], {.angle = time_ * 0.4F});
        for (const Sentry& sentry : game_.sentries) {
            if (sentry.health > 0) craft(Sprite::sentry, sentry.at, {.angle = time_ * 3});
        }
    }

    void warden() const {
        const Warden& warden = game_.flight.warden;
        if (warden.presence <= 0) return;
        const Color tint = Color{}.faded(ease(warden.presence, 0, 0.5F));
        canvas_.sprite(game_.content[Sprite::rotor], origin_ + warden.at,
                       {.angle = warden.spin, .tint = tint});
        canvas_.sprite(game_.content[Sprite::warden], origin_ + warden.at, {.tint = tint});
        glow(warden.at, 90 + 8 * std::sin(time_ * 5) + 110 * warden.charge,
             palette::danger.faded(tint.alpha));
    }

    void ship() const {
        const Ship& ship = game_.flight.ship;
        if (ship.health <= 0) return;
        craft(Sprite::ship, ship.at,
              {.angle = ship.heading, .tint = mix(Color{}, palette::danger, ship.shield)});
    }

    void sparks() const {
        for (const Spark& spark : game_.sparks.all()) {
            const float left = 1 - spark.age / spark.lifetime;
            const Color color = mix(spark.color, rgb(0xfff6d8), ease(left, 0.75F, 1.1F));
            glow(spark.at, spark.radius * (0.5F + left / 2), color.faded(left),
                 SDL_BLENDMODE_BLEND);
        }
    }

    void shots() const {
        for (const Shot& bolt : game_.flight.bolts) {
            if (bolt.life <= 0) continue;
            for (int tail = 0; tail < 7; ++tail) {
                glow(bolt.at - bolt.velocity * (0.004F * real(tail)), real(19 - 2 * tail),
                     game_.tuning().bolts);
            }
        }
        for (const Shot& orb : game_.flight.orbs) {
            if (orb.life <= 0) continue;
            canvas_.sprite(game_.content[Sprite::orb], origin_ + orb.at,
                           {.tint = Color{}.faded(saturate(orb.life * 4))});
        }
    }

private:
    void craft(Sprite sprite, Vec2 at, Pose pose) const {
        const Texture& texture = game_.content[sprite];
        canvas_.sprite(texture, origin_ + at + sunlight,
                       {.angle = pose.angle, .tint = {0, 0, 0, 0.25F}});
        canvas_.sprite(texture, origin_ + at, pose);
    }

    void glow(Vec2 at, float radius, Color color,
              SDL_BlendMode blending = SDL_BLENDMODE_ADD) const {
        canvas_.blob(game_.content[Sprite::glow], origin_ + at, radius, color, blending);
    }

    const Game& game_;
    const Canvas& canvas_;
    Vec2 origin_;
    float time_;
};

}  // namespace

Vec2 world_origin(const Game& game) {
    const float shake = game.world.paused() ? 0 : game.shake;
    const Vec2 origin =
        screen_middle - game.camera + polar(hl::seconds(game.runtime.time()) * 130, shake);
    return {std::round(origin.x), std::round(origin.y)};
}

void draw_world(const Game& game) {
    const float dusk = game.flight.warden.presence;
    const WorldPainter paint(game);
    paint.terrain();
    paint.clouds(Sprite::shadow0, sunlight * 2.5F, 0, 1 - dusk);
    paint.clouds(Sprite::cloud0, {}, 0.15F, 1);
    if (dusk > 0) game.canvas.shade(mix(Color{}, rgb(0x8c8cc8), dusk));
    if (game.chapter == Chapter::title || game.chapter == Chapter::results) return;

    paint.gate();
    paint.warden();
    paint.sparks();
    paint.ship();
    paint.shots();
}

}  // namespace windward
