#include <algorithm>
#include <charconv>
#include <iterator>
#include <limits>
#include <tuple>

#include "embedded/tables.hpp"

namespace hitchless::detail::embedded {
namespace {

Failure refuse(const BoardRules& rules, const char* cause) {
    return fail(Error(ErrorCode::rejected, cause).about("board \"" + rules.board + '"'));
}

/// Multiplied by this, better scores are lower.
std::int64_t sign_of(const BoardRules& rules) {
    return rules.order == BoardRules::Order::highest_first ? -1 : 1;
}

/// Records the submission. False if it, or a later one from its origin, was seen before.
bool is_first_arrival(Database& database, const std::string& player,
                      const ScoreSubmission& submission) {
    return database
        .query(
            "INSERT INTO last_submissions VALUES (?, ?, ?, ?4) "
            "ON CONFLICT DO UPDATE SET sequence = ?4 WHERE sequence < ?4 RETURNING 1",
            submission.board, player, submission.id.origin, submission.id.sequence)
        .next();
}

std::optional<Score> score_of(Database& database, const std::string& player,
                              const std::string& board) {
    sqlite::Rows row = database.query(
        "SELECT value, subscore FROM scores WHERE board = ? AND player = ?", board, player);
    if (!row.next()) return std::nullopt;
    return Score{row.integer(0), row.integer(1)};
}

bool beats(Score score, Score other, const BoardRules& rules) {
    const std::int64_t sign = sign_of(rules);
    return std::tuple(sign * score.value, sign * score.subscore) <
           std::tuple(sign * other.value, sign * other.subscore);
}

/// A board has one row for each player on this machine, so it is cheap to read whole.
std::vector<ScoreEntry> ranking_of(Database& database, const BoardRules& rules) {
    std::vector<ScoreEntry> ranking;
    sqlite::Rows row = database.query(
        "SELECT player, name, value, subscore, note, seconds "
        "FROM scores JOIN accounts ON player = id WHERE board = ?1 "
        "ORDER BY ?2 * value, ?2 * subscore, turn",
        rules.board, sign_of(rules));
    while (row.next()) {
        ranking.push_back({.player_id = row.text(0),
                           .player_name = row.text(1),
                           .score = {row.integer(2), row.integer(3)},
                           .rank = std::ssize(ranking) + 1,
                           .note = row.text(4),
                           .time = std::chrono::sys_seconds(std::chrono::seconds(row.integer(5)))});
    }
    return ranking;
}

/// A place between two rows, and the side of it that is wanted. As text, it is "<" or ">", the
/// number of rows above it, and the board after a colon.
struct Cursor {
    bool backward = false;
    std::int64_t rows_above = 0;

    std::string text(const BoardRules& rules) const {
        return (backward ? '<' : '>') + std::to_string(rows_above) + ':' + rules.board;
    }

    static std::optional<Cursor> parse(const std::string& text, const BoardRules& rules) {
        if (text.empty()) return Cursor();
        std::uint32_t rows_above = 0;
        std::from_chars(text.data() + 1, text.data() + text.size(), rows_above);
        const Cursor cursor{text.front() == '<', rows_above};
        if (cursor.text(rules) != text) return std::nullopt;
        return cursor;
    }
};

/// The part of [begin, end) that lies within the ranking.
ScorePage page_of(std::vector<ScoreEntry> ranking, std::int64_t begin, std::int64_t end,
                  const BoardRules& rules) {
    const std::int64_t rows = std::ssize(ranking);
    begin = std::clamp<std::int64_t>(begin, 0, rows);
    end = std::clamp(end, begin, rows);
    ScorePage page;
    std::move(ranking.begin() + begin, ranking.begin() + end, std::back_inserter(page.entries));
    if (begin > 0) page.previous = Cursor{true, begin}.text(rules);
    if (end < rows) page.next = Cursor{false, end}.text(rules);
    return page;
}

}  // namespace

Result<> submit_score(Database& database, const std::string& player, const BoardRules& rules,
                      const ScoreSubmission& submission) {
    Score score = submission.score;
    if (score.value < 0 || score.subscore < 0) return refuse(rules, "a score cannot be negative");
    if (!is_first_arrival(database, player, submission)) return {};

    const std::optional<Score> held = score_of(database, player, rules.board);
    if (held && rules.keep == BoardRules::Keep::best && !beats(score, *held, rules)) return {};
    if (held && rules.keep == BoardRules::Keep::sum) {
        constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
        if (score.value > most - held->value || score.subscore > most - held->subscore) {
            return refuse(rules, "the sum would not fit in 64 bits");
        }
        score = {held->value + score.value, held->subscore + score.subscore};
    }
    database.execute("REPLACE INTO scores VALUES (NULL, ?, ?, ?, ?, ?, strftime('%s'))",
                     rules.board, player, score.value, score.subscore, submission.note);
    return {};
}

Result<ScorePage> read_scores(Database& database, const std::string& player,
                              const BoardRules& rules, const ScoreQuery& query) {
    std::vector<ScoreEntry> ranking = ranking_of(database, rules);
    const std::int64_t count = query.count;

    if (query.kind == ScoreQuery::Kind::players) {
        std::erase_if(ranking, [&](const ScoreEntry& entry) {
            return std::ranges::count(query.player_ids, entry.player_id) == 0;
        });
        return ScorePage{std::move(ranking), {}, {}};
    }
    if (query.kind == ScoreQuery::Kind::around_me) {
        const auto own = std::ranges::find(ranking, player, &ScoreEntry::player_id);
        if (own == ranking.end()) return ScorePage();
        const std::int64_t centred = own->rank - 1 - (count / 2);
        const std::int64_t begin =
            std::max<std::int64_t>(0, std::min(centred, std::ssize(ranking) - count));
        return page_of(std::move(ranking), begin, begin + count, rules);
    }
    const std::optional<Cursor> cursor = Cursor::parse(query.cursor, rules);
    if (!cursor) return refuse(rules, "the cursor is not from a page of this board");
    const std::int64_t begin = cursor->rows_above - (cursor->backward ? count : 0);
    return page_of(std::move(ranking), begin, begin + count, rules);
}

}  // namespace hitchless::detail::embedded
