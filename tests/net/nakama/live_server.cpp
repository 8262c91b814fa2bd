#include "net/nakama/live_server.hpp"

#include <cstdlib>
#include <map>

#include "nakama/json.hpp"
#include "net/nakama/nakama_world.hpp"

namespace hitchless::test::live {

std::string url() {
    const char* const value = std::getenv("HITCHLESS_NAKAMA_URL");
    return value ? value : "";
}

std::string unavailable() {
    return url().empty() ? "HITCHLESS_NAKAMA_URL names no server: see docs/nakama.md" : "";
}

std::string unavailable_through_proxy() {
    if (url().empty() || loopback_port(url())) return unavailable();
    return "the faulty network reaches only a server at http://127.0.0.1:PORT";
}

std::string create_board(Runtime& runtime, std::string_view kind, const std::string& name) {
    const std::map<std::string_view, const char*> operators{{"best", "best"},
                                                            {"lowest", "best"},
                                                            {"latest", "set"},
                                                            {"sum", "incr"},
                                                            {"countdown", "decr"}};
    detail::nakama::JsonWriter board;
    board.text("name", name).text("order", kind == "lowest" ? "asc" : "desc");
    board.text("operator", operators.at(kind));
    const HttpRequest request(
        "POST", url() + "/v2/rpc/hitchless_create_board?unwrap&http_key=defaulthttpkey",
        "application/json", board.finish());
    EXPECT_TRUE(succeeded(runtime.wait(hasty_http(runtime).send(request))))
        << "Does the server have test_boards.lua?";
    return name;
}

}  // namespace hitchless::test::live
