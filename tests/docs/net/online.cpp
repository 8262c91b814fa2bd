#include <hitchless/net.hpp>

#include "page.hpp"

namespace online_page {

struct Game {
    void tell(std::string_view message);
};

hl::Task<> intro(hl::Runtime& runtime, std::vector<std::byte> bytes) {
#include "online/intro.inc"
}

hl::Task<> queued_and_delivered(hl::Online& online, Game& game) {
#include "online/queued-and-delivered.inc"
}

}  // namespace online_page
