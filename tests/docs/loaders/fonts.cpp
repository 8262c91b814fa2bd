#include <hitchless/loaders.hpp>

#include "page.hpp"

namespace fonts_page {

void log(std::string_view message);
void upload(const hl::TextureData& atlas);
void draw(int left, int top, int width, int height, float x, float y);

hl::Task<> intro(hl::Assets& assets) {
#include "fonts/intro.inc"
}

void choose(hl::Assets& assets, float scale, const std::string& all_dialogue) {
#include "fonts/choosing-what-to-bake.inc"
}

}  // namespace fonts_page
