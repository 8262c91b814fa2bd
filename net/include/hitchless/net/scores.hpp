#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace hitchless {

/// Neither part may be negative.
struct Score {
    std::int64_t value = 0;
    std::int64_t subscore = 0;  ///< Breaks ties.

    friend bool operator==(const Score&, const Score&) = default;
};

/// One player's row on a board.
struct ScoreEntry {
    std::string player_id;
    std::string player_name;
    Score score;
    std::int64_t rank = 0;  ///< From 1. It is 0 on a server that keeps no ranks for the board.
    std::string note;       ///< The game's own text, from the submission that set the score.
    std::chrono::sys_seconds time{};
};

/// Rows in the board's order, best first.
struct ScorePage {
    std::vector<ScoreEntry> entries;

    /// Cursors for the pages on either side. Empty where there is none.
    std::string previous;
    std::string next;
};

}  // namespace hitchless
