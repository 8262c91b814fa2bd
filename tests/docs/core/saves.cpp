#include "page.hpp"

namespace saves_page {

struct Game {
    void tell(std::string_view message);
    void restore(std::span<const std::byte> save);
    void start_new();
};

hl::Task<> intro(hl::Runtime& runtime, Game& game, std::vector<std::byte> bytes) {
#include "saves/intro.inc"
}

hl::Result<> replacing_any_file(const std::vector<std::vector<std::byte>>& chunks) {
#include "saves/replacing-any-file.inc"
}

}  // namespace saves_page
