#include <cstdint>

#include "page.hpp"

namespace time_page {

struct Physics {
    void step(float seconds);
};
struct Door {
    float angle;
};
struct Screen {
    float alpha;
};
float ease(float progress);

hl::Task<> waits(Physics& physics) {
#include "time/waits.inc"
}

hl::Task<> repeating(std::int64_t& health) {
#include "time/repeating.inc"
}

hl::Task<> tweens(hl::Scope& scene, Door& door, Screen& screen) {
#include "time/tweens.inc"
}

void pause_and_time_scale(hl::Runtime& runtime) {
#include "time/pause-and-time-scale.inc"
}

}  // namespace time_page
