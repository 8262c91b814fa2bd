#include <hitchless/loaders.hpp>

#include "page.hpp"

namespace textures_page {

struct Texture {};
Texture create_texture(const hl::TextureLayout& layout);
void upload(Texture& texture, int level, int layer, int face, int z, int y, int width, int height,
            std::span<const std::byte> bytes);

void intro(hl::Assets& assets) {
#include "textures/intro.inc"
}

}  // namespace textures_page
