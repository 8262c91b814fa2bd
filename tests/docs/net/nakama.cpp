#include <hitchless/net.hpp>

#include "page.hpp"

namespace nakama_page {

void connect(hl::Runtime& runtime) {
#include "nakama/intro.inc"
}

}  // namespace nakama_page
