#include <hitchless/net.hpp>

#include "page.hpp"

namespace cloud_saves_page {

struct Game {
    void tell(std::string_view message);
    void restore(std::span<const std::byte> save);
    void start_new();
};

#include "cloud-saves/conflicts.inc"

hl::Task<> intro(hl::Online& online, Game& game, std::vector<std::byte> bytes) {
#include "cloud-saves/intro.inc"
}

void adopting_local_saves(hl::Runtime& runtime, hl::Online& online, Game& game) {
#include "cloud-saves/adopting-local-saves.inc"
}

void changing_the_back_end(hl::Runtime& runtime, hl::Online& online, Game& game) {
#include "cloud-saves/changing-the-back-end-or-the-credentials.inc"
}

}  // namespace cloud_saves_page
