// Each block must fail to compile, with a message that names the fix.

#include <hitchless/net/cloud_saves.hpp>
#include <hitchless/net/leaderboard.hpp>

void merge(const hitchless::CloudSaves& saves, const hitchless::SaveConflict& conflict,
           std::string merged) {
#ifdef COPIED_MERGED_SAVE
    saves.resolve(conflict, merged);
#endif
#ifdef BORROWED_MERGED_SAVE
    saves.resolve(conflict, std::string_view(merged));
#endif
}

void submit([[maybe_unused]] const hitchless::Leaderboard& board) {
#ifdef FRACTIONAL_SCORE
    board.submit(41.57);
#endif
}
