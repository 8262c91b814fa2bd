#include <hitchless/net.hpp>

#include "page.hpp"

namespace leaderboards_page {

struct Game {
    void show(std::int64_t rank, std::string_view name, std::int64_t score);
};

hl::Task<> intro(hl::Online& online, Game& game) {
#include "leaderboards/intro.inc"
}

hl::Task<> reading(hl::Leaderboard board) {
#include "leaderboards/reading.inc"
}

}  // namespace leaderboards_page
