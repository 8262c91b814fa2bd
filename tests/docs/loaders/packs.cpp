#include <hitchless/loaders.hpp>

#include "page.hpp"

namespace packs_page {

void intro(hl::Assets& assets) {
#include "packs/intro.inc"
}

}  // namespace packs_page
