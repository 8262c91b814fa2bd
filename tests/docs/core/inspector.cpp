#include <cstdio>

#include "page.hpp"

namespace inspector_page {

void intro(hl::Runtime& runtime) {
#include "inspector/intro.inc"
}

}  // namespace inspector_page
