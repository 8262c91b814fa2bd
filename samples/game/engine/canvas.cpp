#include "engine/canvas.hpp"

#include "engine/window.hpp"

namespace windward {
namespace {

Uint8 to_byte(float channel) {
    return static_cast<Uint8>(saturate(channel) * 255);
}

SDL_Rect to_pixels(Box box) {
    return {round_down(box.corner.x + 0.5F), round_down(box.corner.y + 0.5F),
            round_down(box.size.x + 0.5F), round_down(box.size.y + 0.5F)};
}

SDL_Texture* prepare(const Texture& texture, SDL_BlendMode blending, Color tint = {}) {
    SDL_Texture* handle = texture.handle.get();
    SDL_SetTextureBlendMode(handle, blending);
    SDL_SetTextureColorMod(handle, to_byte(tint.red), to_byte(tint.green), to_byte(tint.blue));
    SDL_SetTextureAlphaMod(handle, to_byte(tint.alpha));
    return handle;
}

void prepare(SDL_Renderer* renderer, SDL_BlendMode blending, Color color) {
    SDL_SetRenderDrawBlendMode(renderer, blending);
    SDL_SetRenderDrawColor(renderer, to_byte(color.red), to_byte(color.green), to_byte(color.blue),
                           to_byte(color.alpha));
}

}  // namespace

void Canvas::clear() const {
    prepare(renderer_, SDL_BLENDMODE_NONE, palette::night);
    SDL_RenderClear(renderer_);
}

void Canvas::fill(Box box, Color color) const {
    const SDL_Rect area = to_pixels(box);
    if (color.alpha <= 0 || SDL_RectEmpty(&area)) return;
    prepare(renderer_, color.alpha < 1 ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE, color);
    SDL_RenderFillRect(renderer_, &area);
}

void Canvas::shade(Color color) const {
    prepare(renderer_, SDL_BLENDMODE_MOD, color);
    SDL_RenderFillRect(renderer_, nullptr);
}

void Canvas::bar(Box box, float part, Color color) const {
    fill(box, palette::faint);
    fill({box.corner, {box.size.x * saturate(part), box.size.y}}, color);
}

void Canvas::cover(Box box, const Texture& texture, Box part) const {
    const auto in_pixels = [&](Vec2 share) {
        return Vec2{share.x * texture.size.x, share.y * texture.size.y};
    };
    const SDL_Rect from = to_pixels({in_pixels(part.corner), in_pixels(part.size)});
    const SDL_Rect to = to_pixels(box);
    SDL_RenderCopy(renderer_, prepare(texture, SDL_BLENDMODE_NONE), &from, &to);
}

void Canvas::sprite(const Texture& texture, Vec2 middle, Pose pose) const {
    constexpr SDL_Rect screen{0, 0, screen_width, screen_height};
    const SDL_Rect to = to_pixels({middle - texture.size * 0.5F, texture.size});
    if (!SDL_HasIntersection(&to, &screen)) return;  // The software renderer would still turn it.
    SDL_RenderCopyEx(renderer_, prepare(texture, SDL_BLENDMODE_BLEND, pose.tint), nullptr, &to,
                     pose.angle * 360 / turn, nullptr, SDL_FLIP_NONE);
}

void Canvas::blob(const Texture& texture, Vec2 middle, float radius, Color color,
                  SDL_BlendMode blending) const {
    const SDL_Rect to = to_pixels({middle - Vec2{radius, radius}, Vec2{radius, radius} * 2});
    SDL_SetTextureScaleMode(texture.handle.get(), SDL_ScaleModeNearest);  // Far faster in software.
    SDL_RenderCopy(renderer_, prepare(texture, blending, color), nullptr, &to);
}

void Canvas::text(std::string_view text, Vec2 at, TextStyle style) const {
    const hl::TextLayout layout = typeface_->font.at(style.size).lay_out(text);
    const float left = at.x - std::min(layout.width, style.width) * style.align;
    SDL_Texture* atlas = prepare(typeface_->atlas, SDL_BLENDMODE_BLEND, style.color);
    for (const auto& [glyph, x, y] : layout.glyphs) {
        if (x + glyph.advance > style.width) continue;
        const SDL_Rect from{glyph.x, glyph.y, glyph.width, glyph.height};
        const SDL_Rect to =
            to_pixels({{left + x, at.y + y}, {real(glyph.width), real(glyph.height)}});
        SDL_RenderCopy(renderer_, atlas, &from, &to);
    }
}

Vec2 Canvas::measure(std::string_view text, float size) const {
    const hl::TextLayout layout = typeface_->font.at(size).lay_out(text);
    return {layout.width, layout.height};
}

}  // namespace windward
