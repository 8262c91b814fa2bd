// The cloud save and the leaderboard. Nothing here depends on which back end serves them.
#include "play/play.hpp"
#include "view/view.hpp"

namespace windward {
namespace {

hl::Task<> save(Game& game) {
    hl::Result<SaveBytes> bytes = capture(game);
    if (!bytes) co_return game.ui.notify(bytes.error().message());

    // It reaches the disk, and later the server, even if the player quits in this very frame.
    const hl::Delivery delivery = game.online.saves().write(save_slot, std::move(*bytes));
    const hl::Result<> stored = co_await delivery.queued();
    game.ui.notify(stored ? "Saved" : stored.error().message());
}

hl::Task<> fill_leaderboard(Game& game, hl::Delivery score) {
    Menu& menu = *game.ui.menu;
    const hl::Result<> delivered = co_await hl::timeout(score.delivered(), hl::real_delay(10s));
    if (!delivered && delivered.error().code() == hl::ErrorCode::timed_out) {
        menu.rows = {{"No server yet", "your score will be sent later"}};
        co_await score.delivered();
    }
    const auto answers =
        co_await hl::when_all(game.online.account(), game.online.leaderboard(board).around_me(6));
    menu.rows.clear();
    if (!answers) co_return game.ui.notify(answers.error().message());

    const auto& [me, page] = *answers;
    for (const hl::ScoreEntry& entry : page.entries) {
        const bool mine = entry.player_id == me.id;
        menu.rows.push_back(
            {std::to_string(entry.rank) + ".   " + (mine ? "Your best" : entry.player_name),
             std::to_string(entry.score.value), mine});
    }
}

std::shared_ptr<hl::Backend> backend_for(hl::Runtime& runtime, const Options& options) {
    if (options.nakama.empty()) {
        return hl::embedded_backend(runtime, {.file = (options.home / "server.sqlite").string()});
    }
    return hl::nakama_backend(runtime, {.url = options.nakama, .best_boards = {board}});
}

}  // namespace

hl::Online connect(Game& game, const std::string& device) {
    const Options& options = game.options;
    hl::Credentials credentials{.id = options.account, .name = options.name};
    if (!options.account.empty()) credentials.kind = hl::Credentials::Kind::custom;
    return {game.runtime,
            {.folder = (options.home / device).string(),
             .backend = backend_for(game.runtime, options),
             .credentials = credentials,
             .on_conflict = [&game](const std::string& /*slot*/) { game.conflicted = true; }}};
}

hl::Task<> save_when_asked(Game& game) {
    for (;;) {
        co_await pressed(game, SDLK_F5);
        co_await save(game);
    }
}

hl::Task<std::optional<hl::CloudSave>> read_save(Game& game) {
    hl::Result<hl::CloudSave> found = co_await game.online.saves().read(save_slot);
    if (!found && found.error().code() == hl::ErrorCode::conflict) {
        co_await settle_conflict(game);
        found = co_await game.online.saves().read(save_slot);
    }
    if (found) co_return std::move(*found);
    if (found.error().code() != hl::ErrorCode::not_found) game.ui.notify(found.error().message());
    co_return std::nullopt;
}

hl::Task<hl::Keep> settle_conflict(Game& game) {
    const hl::CloudSaves saves = game.online.saves();
    const hl::Result<hl::SaveConflict> both = co_await saves.conflict(save_slot);
    hl::Keep keep = hl::Keep::mine;
    if (both) {
        const Menu menu{
            "TWO SAVES",
            "Another device has saved as well",
            {{"This device", both->mine ? describe(both->mine->data.bytes()) : "removed"},
             {"The other device", describe(both->theirs.data.bytes())}},
            {{"1", "keep this one"}, {"2", "keep the other"}}};
        const bool mine = co_await choose(game, menu, SDLK_1, SDLK_2);
        if (!mine) keep = hl::Keep::theirs;
        co_await saves.resolve(*both, keep).queued();  // A failure is logged, and so is shown.
    }
    game.conflicted = false;
    co_return keep;
}

hl::Task<> show_results(Game& game, bool won) {
    Flight& flight = game.flight;
    if (won) flight.score += 2000 + std::max(0, round_down(50 * (120 - flight.seconds)));
    const hl::Delivery score = game.online.leaderboard(board).submit(flight.score);

    game.chapter = Chapter::results;
    game.ui.menu = {won ? "CLEAR SKIES" : "SHOT DOWN",
                    format("%d points in %.0f seconds", flight.score, flight.seconds),
                    {{"Asking for the leaderboard", ""}},
                    {{"Enter", "go on"}}};
    const hl::TaskHandle filling = game.scene.spawn(fill_leaderboard(game, score));
    co_await pressed(game, SDLK_RETURN);
    filling.cancel();
    game.ui.menu.reset();
}

}  // namespace windward
