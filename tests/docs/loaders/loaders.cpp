#include <algorithm>

#include <hitchless/loaders.hpp>

#include "page.hpp"

namespace loaders_page {

struct Texture {
    Texture(int width, int height);
    void write_rows(int first, std::span<const std::byte> rows);
};
struct Sheet {
    std::string image_path;
    std::vector<int> frames;
};
struct Sprite {
    hl::Asset<Texture> texture;
    std::vector<int> frames;
};
hl::Result<Sheet> parse_sheet(hl::AssetFile& file);

#include "loaders/a-worker-stage-alone.inc"

hl::Load<Level> load_level(hl::Assets& assets) {
    return assets.load<Level>("cave.level");
}

#include "loaders/a-main-thread-stage.part1.inc"

void add_loaders(hl::Assets& assets) {
#include "loaders/a-main-thread-stage.part2.inc"
#include "loaders/dependencies.inc"
}

}  // namespace loaders_page
