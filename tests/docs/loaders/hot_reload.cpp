#include <hitchless/loaders.hpp>

#include "page.hpp"

namespace hot_reload_page {

struct Shader {
    void compile(std::string_view source);
};

void intro(hl::Runtime& runtime) {
#include "hot-reload/intro.part1.inc"
}

#include "hot-reload/intro.part2.inc"

}  // namespace hot_reload_page
