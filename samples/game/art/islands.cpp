// Paints the world. Its shape and light are worked out on a coarse grid, and a small repeating
// texture adds the detail. Both depend on the place alone, so tiles meet without a seam.
#include "art/art.hpp"
#include "art/picture.hpp"
#include "noise.hpp"
#include "world.hpp"

namespace windward {
namespace {

struct Ground {
    float height = 0;  ///< The sea is at 0, and peaks reach about 0.6.
    float light = 1;
    float forest = 0;
};

Ground blend(Ground from, Ground to, float part) {
    return {mix(from.height, to.height, part), mix(from.light, to.light, part),
            mix(from.forest, to.forest, part)};
}

Ground ground_at(Vec2 place) {
    Vec2 at = place * (1.0F / world_side);
    at += Vec2{noise(at, 36, 1), noise(at, 36, 2)} * 0.011F;
    Ground ground{.height = fractal(at, 18, 5, 10) - 0.06F};
    if (ground.height <= 0) return ground;

    float ridges = 0;
    for (int layer = 0; layer < 4; ++layer) {
        ridges += (0.4F - std::abs(noise(at, 60 << layer, 20 + layer))) / real(1 << layer);
    }
    ground.height += ease(ground.height, 0.07F, 0.4F) * (ridges - 0.2F) * 0.5F;
    ground.forest = fractal(at, 60, 2, 30);
    return ground;
}

/// The ground of a square, lit from the top left, with a point for every `spacing` pixels.
class Survey {
public:
    static constexpr int spacing = 4;

    Survey(Vec2 corner, float side, int pixels)
        : step_(side / real(pixels) * spacing),
          margin_(round_down(longest_shadow / step_) + 1),
          across_(margin_ + pixels / spacing + 2) {
        for (int y = -margin_; y < across_ - margin_; ++y) {
            for (int x = -margin_; x < across_ - margin_; ++x) {
                points_.push_back(ground_at(corner + Vec2{real(x), real(y)} * step_));
            }
        }
        for (int y = 0; y <= pixels / spacing; ++y) {
            for (int x = 0; x <= pixels / spacing; ++x) points_[index(x, y)].light = light_at(x, y);
        }
    }

    Ground at_pixel(int x, int y) const {
        const auto along = [&](int row) {
            const std::size_t left = index(x / spacing, row);
            return blend(points_[left], points_[left + 1], real(x % spacing) / spacing);
        };
        return blend(along(y / spacing), along(y / spacing + 1), real(y % spacing) / spacing);
    }

private:
    static constexpr float longest_shadow = 48;

    std::size_t index(int x, int y) const {
        const int offset = (y + margin_) * across_ + x + margin_;
        return static_cast<std::size_t>(offset);
    }

    float surface(int x, int y) const { return std::max(0.0F, points_[index(x, y)].height); }

    float light_at(int x, int y) const {
        const float slope = (surface(x + 1, y + 1) - surface(x - 1, y - 1)) / step_;
        float shadow = 0;
        for (int back = 1; back <= margin_; ++back) {
            const float ray = surface(x, y) + real(back) * step_ * 0.0028F;
            shadow = std::max(shadow, surface(x - back, y - back) - ray);
        }
        return (1 + std::clamp(slope * 34, -0.36F, 0.4F)) * (1 - 0.28F * ease(shadow, 0, 0.03F));
    }

    float step_;
    int margin_;
    int across_;
    std::vector<Ground> points_;
};

struct Grain {
    float bump;
    float light;
    float ripple;
};

Grain grain_at(int x, int y) {
    constexpr int side = 256;
    static const std::vector<Grain> texture = [] {
        std::vector<Grain> grains;
        for (int index = 0; index < side * side; ++index) {
            const int row = index / side;
            const Vec2 at = Vec2{real(index % side), real(row)} * (1.0F / side);
            const float bump = fractal(at, 28, 2, 40);
            grains.push_back({bump, bump - fractal(at - Vec2{1, 1} * (1.0F / side), 28, 2, 40),
                              fractal({at.x + at.y, at.y * 3}, 9, 2, 50)});
        }
        return grains;
    }();
    const int index = y % side * side + x % side;
    return texture[static_cast<std::size_t>(index)];
}

Color sea_color(Ground ground, Grain grain) {
    const float depth = -ground.height;
    Color color = mix(rgb(0x8fe0cf), rgb(0x2fb4c2), ease(depth, 0, 0.06F));
    color = mix(color, rgb(0x14709f), ease(depth, 0.03F, 0.17F));
    color = mix(color, rgb(0x0c3e70), ease(depth, 0.1F, 0.46F));
    const float edge = depth + grain.ripple * 0.008F;
    const float breakers = ease(std::abs(edge - 0.022F), 0.004F, 0) * ease(grain.bump, -0.3F, 0.3F);
    const float foam = ease(edge, 0.009F, 0.002F) * 0.8F + breakers * 0.35F;
    const float crests = ease(grain.ripple, 0.2F, 0.6F) * 0.07F;
    return mix(color, Color{}, foam + crests).lit(ground.light + grain.ripple * 0.07F);
}

Color land_color(Ground ground, Grain grain) {
    const float height = ground.height + grain.bump * ground.height * 0.2F;
    const float trees = ease(ground.forest + grain.bump * 0.35F, -0.06F, 0.04F) *
                        ease(height, 0.04F, 0.07F) * ease(height, 0.33F, 0.24F);
    Color color = mix(rgb(0xd8c391), rgb(0xf0dfae), ease(height, 0, 0.008F));
    color = mix(color, rgb(0x86b055), ease(height, 0.022F, 0.04F));
    color = mix(color, rgb(0x5c9448), ease(height, 0.05F, 0.2F));
    color = mix(color, rgb(0x8d8572), ease(height, 0.26F, 0.38F));
    color = mix(color, rgb(0xe4e9ee), ease(height, 0.52F, 0.6F));
    color = mix(color, rgb(0x2f6b42), trees);
    const float light = ground.light + grain.light * (0.08F + trees * 0.8F + height * 0.5F);
    return mix(color.lit(light), rgb(0x16305a), saturate(1 - light) * 0.35F);  // Shade is blue.
}

std::string paint_square(Vec2 corner, float side, int pixels) {
    const Survey survey(corner, side, pixels);
    return paint(pixels, pixels, Channels::rgb, [&](int x, int y) {
        const Ground ground = survey.at_pixel(x, y);
        const Grain grain = grain_at(x, y);
        return ground.height > 0 ? land_color(ground, grain) : sea_color(ground, grain);
    });
}

}  // namespace

void add_islands(std::vector<Recipe>& recipes, int tile_pixels) {
    recipes.push_back(
        {"map.png", [=] { return paint_square({}, world_side, tile_pixels * 5 / 8); }});
    for (int row = 0; row < tiles_across; ++row) {
        for (int column = 0; column < tiles_across; ++column) {
            const Vec2 corner = Vec2{real(column), real(row)} * tile_side;
            recipes.push_back({tile_path(column, row),
                               [=] { return paint_square(corner, tile_side, tile_pixels); }});
        }
    }
}

}  // namespace windward
