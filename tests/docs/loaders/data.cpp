#include <hitchless/loaders.hpp>
#include <hitchless/loaders/json.hpp>

#include "page.hpp"

namespace data_page {

void log(std::string_view message);

hl::Task<> intro(hl::Assets& assets) {
#include "data/intro.inc"
}

#include "data/in-your-own-loader.inc"

hl::Load<Weapon> load_weapon(hl::Assets& assets) {
    return assets.load<Weapon>("sword.json");
}

}  // namespace data_page
