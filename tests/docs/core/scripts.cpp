#include "page.hpp"

namespace scripts_page {

struct Boss {
    void fire(int volley);
    void roar();
    void run_away(hl::Duration delta);

    int health;
};
struct Post {
    float x;
    float y;
};

hl::Script<Boss> calm();
hl::Script<Boss, void> check_post(Post post);
void log(std::string_view message);

#include "scripts/intro.part1.inc"

void intro() {
#include "scripts/intro.part2.inc"
    Boss boss{};
#include "scripts/intro.part3.inc"
#include "scripts/intro.part4.inc"
}

void saving(hl::Machine<Boss>& machine, std::span<const std::byte> bytes) {
#include "scripts/saving.inc"
}

hl::Script<Boss> long_loops(std::vector<Post> posts) {
#include "scripts/long-loops.inc"
}

}  // namespace scripts_page
