#include <functional>
#include <future>

#include <asio/ip/tcp.hpp>

#include <hitchless/core/asio.hpp>
#include <hitchless/core/std_future.hpp>

#include "page.hpp"

namespace bridges_page {

struct Platform {
    void fetch_rank(const std::string& player, std::function<void(int)> callback);
};
struct Mesh {};
Mesh bake();

hl::Task<> callbacks(hl::Runtime& runtime, Platform& platform, std::string player) {
#include "bridges/callbacks.inc"
}

hl::Task<> std_future(hl::Runtime& runtime) {
#include "bridges/std-future.inc"
}

#include "bridges/asio.part1.inc"

hl::Task<> greet(hl::Runtime& runtime, asio::ip::tcp::endpoint server) {
#include "bridges/asio.part2.inc"
}

}  // namespace bridges_page
