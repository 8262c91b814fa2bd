// Two players on one machine post scores to a board, with no server, and read it back.

#include <cinttypes>
#include <cstdio>
#include <filesystem>

#include <hitchless/net.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

namespace {

constexpr const char* folder = "sample-leaderboard";

hl::Online player(hl::Runtime& runtime, const char* name) {
    // A game with one player would pass {.game = "Its Name"} and nothing else.
    return {runtime,
            {.folder = folder, .credentials = {hl::Credentials::Kind::custom, name, name}}};
}

hl::Task<> play(hl::Online ada, hl::Online grace, bool& ranked) {
    const hl::Leaderboard board = ada.leaderboard("arcade");
    board.submit(900);  // Nothing has to be awaited, or kept.
    ada.track("game_over", {{"score", 900}, {"level", "caves"}});

    const hl::Delivery record = grace.leaderboard("arcade").submit(1200, "no deaths");
    if (const hl::Result<> queued = co_await record.queued(); !queued) co_return;
    std::puts("Grace's score is on the disk");
    if (const hl::Result<> delivered = co_await record.delivered(); !delivered) co_return;
    std::puts("and now it is on the board");
    if (const hl::Result<> flushed = co_await ada.flush(1min); !flushed) co_return;

    const hl::Result<hl::ScorePage> top = co_await board.top(10);
    if (!top) co_return;
    for (const hl::ScoreEntry& row : top->entries) {
        std::printf("%" PRId64 ". %-6s %5" PRId64 "  %s\n", row.rank, row.player_name.c_str(),
                    row.score.value, row.note.c_str());
    }
    ranked = top->entries.size() == 2 && top->entries[0].player_name == "Grace";
}

}  // namespace

int main() {
    bool ranked = false;
    {
        hl::Runtime runtime;
        hl::Scope scene(runtime);
        const hl::TaskHandle task =
            scene.spawn(play(player(runtime, "Ada"), player(runtime, "Grace"), ranked));
        while (!task.done()) {
            runtime.wait_for_work(16ms);
            runtime.tick(16ms);
        }
    }
    std::filesystem::remove_all(folder);
    return ranked ? 0 : 1;
}
