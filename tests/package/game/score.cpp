#include <hitchless/net.hpp>

#include "parts.hpp"

namespace hl = hitchless;

/// The score needs SQLite and the client needs libcurl and libcrypto, so a static link fails if the
/// package leaves one of them out.
bool posts_a_score() {
    hl::Runtime runtime;
    const hl::Http http(runtime);
    if (runtime.wait(http.download("not a URL", "nothing"))) return false;

    const hl::Online online(runtime, {.folder = "online"});
    const hl::Leaderboard board = online.leaderboard("arcade");
    if (!runtime.wait(board.submit(900).delivered())) return false;
    const hl::Result<hl::ScorePage> top = runtime.wait(board.top(1));
    return top && top->entries.size() == 1 && top->entries[0].score.value == 900;
}
