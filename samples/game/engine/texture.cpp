#include "engine/texture.hpp"

namespace windward {
namespace {

/// Uploads band by band, and goes on in a later frame whenever this one's budget is spent.
template <class T>
hl::Task<T> upload(SDL_Renderer& renderer, const hl::TextureData& data) {
    const hl::TextureLayout& layout = data.layout();
    T texture;
    texture.handle = own(SDL_CreateTexture(&renderer, SDL_PIXELFORMAT_BGRA32,
                                           SDL_TEXTUREACCESS_STATIC, layout.width, layout.height));
    texture.size = {real(layout.width), real(layout.height)};
    for (const hl::TextureRegion& band : data.bands()) {
        co_await hl::yield_if_over_budget();
        const SDL_Rect rows{0, band.y, band.width, band.height};
        SDL_UpdateTexture(texture.handle.get(), &rows, band.bytes.data(),
                          static_cast<int>(band.row_bytes));
    }
    co_return texture;
}

/// On a worker. SDL's renderers take no mipmaps, and are fastest with blue first.
hl::Result<hl::TextureData> decode_for_sdl(hl::AssetFile& file) {
    hl::Result<hl::Image> image = hl::Image::decode(file);
    if (!image) return hl::fail(image.error());
    const std::span<std::byte> pixels = image->pixels();
    for (std::size_t red = 0; red < pixels.size(); red += 4) {
        std::swap(pixels[red], pixels[red + 2]);
    }
    return hl::make_mipmaps(std::move(*image), {.max_levels = 1}, file);
}

template <class T>
void add_image_loader(hl::Assets& assets, SDL_Renderer& renderer) {
    assets.add_loader<T>(decode_for_sdl, [&renderer](const hl::TextureData& data) {
        return upload<T>(renderer, data);
    });
}

}  // namespace

void add_texture_loaders(hl::Assets& assets, SDL_Renderer& renderer) {
    add_image_loader<Texture>(assets, renderer);
    add_image_loader<Tile>(assets, renderer);

    using namespace text_size;
    assets.add_loader<Typeface>(
        hl::font_loader({.sizes = {small, body, large, title}, .hinted = true, .rgba = true}),
        [&renderer](hl::Font font) -> hl::Task<Typeface> {
            Texture atlas = co_await upload<Texture>(renderer, font.atlas());
            co_return Typeface{std::move(font), std::move(atlas)};
        });
}

}  // namespace windward
