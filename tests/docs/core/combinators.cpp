#include <memory>
#include <tuple>

#include "page.hpp"

namespace combinators_page {

struct Door {};
struct Path {};
struct Map {};
struct Save {};
struct Order {
    std::string text;
};
struct Enemy {
    bool dead;
};

hl::Task<> walk_to(Door& door);
hl::Task<> say(std::string line);
hl::Task<int> ask_player();
hl::Task<> chase();
hl::Task<> flee();
hl::Task<> fight();
hl::Task<std::string> plea();
hl::Task<std::string> taunt();
Path find_path();
void choose(int answer);
void flash(int amount);
void obey(const Order& order);

hl::Task<> intro(hl::Runtime& runtime, Door& door) {
#include "combinators/intro.inc"
}

hl::Task<> failure(hl::Future<Map> map_future, hl::Future<Save> save_future) {
#include "combinators/failure.inc"
}

hl::Task<> events() {
#include "combinators/events.inc"
}

hl::Task<> channels(Order order) {
#include "combinators/channels.inc"
}

hl::Task<> gcc_12(std::shared_ptr<Enemy> target) {
#include "combinators/gcc-12.inc"
}

// The page warns that these forms compile and then misbehave. They must never be run.
hl::Task<> miscompiled(bool low) {
#include "combinators/gcc-12-2.inc"
}

}  // namespace combinators_page
