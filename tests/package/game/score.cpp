#include <hitchless/net.hpp>

#include "parts.hpp"

namespace hl = hitchless;

bool posts_a_score() {
    hl::Runtime runtime;
    return hl::embedded_backend(runtime, {.file = "a"}) != nullptr;
}
