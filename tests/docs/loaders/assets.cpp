#include <hitchless/loaders.hpp>

#include "page.hpp"

namespace assets_page {

struct Bar {
    float progress;
};
void show(std::string_view message);
void draw(std::span<const std::byte> pixels);
void use(const hl::Result<hl::Asset<hl::Image>>& image);

hl::Task<> intro(hl::Runtime& runtime) {
#include "assets/intro.inc"
}

hl::Task<> batches(hl::Assets& assets, std::vector<std::string> paths, Bar& bar) {
#include "assets/batches.inc"
#include "assets/batches-2.inc"
}

}  // namespace assets_page
