#include <memory>

#include <hitchless/net.hpp>

#include "page.hpp"

namespace backends_page {

void embedded(hl::Runtime& runtime) {
#include "backends/embedded.inc"
}

}  // namespace backends_page
