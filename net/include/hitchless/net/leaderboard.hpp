#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <hitchless/core/future.hpp>
#include <hitchless/net/delivery.hpp>
#include <hitchless/net/scores.hpp>

namespace hitchless {

struct ScoreQuery;

namespace detail {
class Services;
}

/// One board, from `Online::leaderboard`. See docs/leaderboards.md. Main thread.
///
/// Reads ask the server once, and are cancelled with their futures. They show a score from when it
/// has been `delivered`.
class Leaderboard {
public:
    static constexpr std::size_t max_name_bytes = 128;
    static constexpr std::size_t max_note_bytes = 1024;
    static constexpr int max_rows = 100;  ///< Of one read.

    /// Counts once, however often it has to be sent. `note` is UTF-8 that is shown with the score.
    Delivery submit(Score score, std::string_view note = {}) const;
    Delivery submit(std::int64_t value, std::string_view note = {}) const;

    template <std::floating_point Number>
    Delivery submit(Number /*value*/, std::string_view /*note*/ = {}) const {
        static_assert(sizeof(Number) == 0,
                      "a score is a whole number: scale and round it, as seconds to milliseconds");
        return {{}, {}};
    }

    [[nodiscard("dropping the future cancels the read")]]
    Future<ScorePage> top(int count = 10) const;

    /// `cursor` is the `next` or `previous` of a page of this board, and not empty.
    [[nodiscard("dropping the future cancels the read")]]
    Future<ScorePage> page(std::string_view cursor, int count = 10) const;

    /// Rows that hold the player's own. None if the player has no score.
    [[nodiscard("dropping the future cancels the read")]]
    Future<ScorePage> around_me(int count = 10) const;

    /// The rows of those of these accounts that have a score.
    [[nodiscard("dropping the future cancels the read")]]
    Future<ScorePage> of_players(std::span<const std::string> ids) const;
    [[nodiscard("dropping the future cancels the read")]]
    Future<ScorePage> of_players(std::initializer_list<std::string_view> ids) const;

    const std::string& name() const noexcept { return name_; }

    /// For the library.
    Leaderboard(std::shared_ptr<detail::Services> services, std::string_view name);

private:
    detail::Services& services() const noexcept;
    Future<ScorePage> read(ScoreQuery query) const;

    std::shared_ptr<detail::Services> services_;
    std::string name_;
};

}  // namespace hitchless
