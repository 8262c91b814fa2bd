#include "autoplay.hpp"

#include <cstdio>
#include <set>

#include "autopilot.hpp"
#include "play/play.hpp"
#include "view/view.hpp"

namespace windward {
namespace {

void check(bool holds, const std::string& claim) {
    if (!holds) throw std::runtime_error("it is not true that " + claim);
    std::printf("ok  %s\n", claim.c_str());
    std::fflush(stdout);
}

template <class T>
T need(hl::Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

hl::Task<> edit_tuning(Game& game) {
    co_await menu_appears(game, "WINDWARD");
    need(co_await game.content.tuning);
    const float before = game.tuning().speed;
    const hl::AssetChange reload = game.content.tuning.changed();
    const std::filesystem::path file = game.editable_folder() / Tuning::path;
    const hl::Future<> edit =
        game.runtime.run([file] { return hl::write_file_blocking(file.string(), "speed 680\n"); });
    need(co_await edit);
    need(co_await reload);
    check(before == 620 && game.tuning().speed == 680, "an edit of tuning.txt takes effect");
}

hl::Task<> watch_tiles(const Game& game, std::set<std::string>& seen, std::size_t& most_bytes) {
    for (;; co_await hl::next_frame()) {
        most_bytes = std::max(most_bytes, game.assets.usage<Tile>().bytes);
        for (const auto& [cell, load] : game.terrain.tiles()) {
            seen.insert(load.path());
            if (load.done()) need(load.result());
        }
    }
}

hl::Task<> fly_the_route(Game& game) {
    co_await answer(game, "WINDWARD", SDLK_RETURN);
    std::set<std::string> seen;
    std::size_t most_bytes = 0;
    co_await hl::when_any(fly_through(game, Chapter::flight), watch_tiles(game, seen, most_bytes));

    const std::size_t tile = tile_bytes(game.options.tile_pixels());
    check(game.flight.gates == route.size() && seen.size() > 2 * Terrain::budget_tiles &&
              most_bytes >= tile && most_bytes <= Terrain::budget_tiles * tile,
          std::string(game.blocking ? "a blocking" : "a streaming") + " flight crosses " +
              std::to_string(seen.size()) + " tiles, with at most " +
              std::to_string(most_bytes / tile) + " in memory");
}

hl::Task<> fight_until(Game& game, bool (*done)(const Game&)) {
    co_await hl::when_any(fly_through(game, Chapter::boss_fight),
                          hl::until([&] { return done(game); }));
}

/// The world stands still meanwhile, so that the speed of the disk does not change the fight.
hl::Task<> save_now(Game& game) {
    game.world.set_paused(true);
    game.ui.notice.clear();
    co_await press(SDLK_F5);
    co_await hl::until([&] { return game.ui.notice == "Saved"; });
}

hl::Task<> first_sitting(Game& game, SaveBytes& saved) {
    co_await edit_tuning(game);
    co_await fly_the_route(game);
    co_await hl::until([&] { return game.ui.speech.has_value(); });
    check(game.ui.letterbox == 1 && game.ui.fade == 0,
          "the cutscene fades in before anyone speaks");

    co_await fight_until(game, [](const Game& now) { return now.flight.warden.volleys == 30; });
    co_await save_now(game);
    need(co_await game.online.flush(60s));
    saved = need(capture(game));
    check(game.warden.state() == "spiral", "the game is saved 30 volleys into the Warden's spiral");
}

hl::Task<> resume(Game& game, const SaveBytes& saved) {
    game.world.set_paused(true);
    co_await answer(game, "WINDWARD", SDLK_c);
    co_await hl::until([&] { return game.chapter == Chapter::flight; });
    check(need(capture(game)) == saved, "a new sitting resumes from the very same bytes");
    game.world.set_paused(false);

    co_await fight_until(game, [](const Game& now) { return now.warden.state() != "spiral"; });
    check(game.flight.warden.volleys == spiral_volleys,
          "the spiral ends with no volley lost or repeated");
}

hl::Task<> clash_with_another_device(Game& game) {
    game.world.set_paused(true);
    const hl::CloudSaves elsewhere = connect(game, "other-device").saves();
    const hl::CloudSave theirs = need(co_await elsewhere.read(save_slot));
    std::string changed(theirs.data.text());
    changed[offsetof(Flight, score)] ^= 1;
    need(co_await elsewhere.write(save_slot, std::move(changed)).delivered());

    co_await save_now(game);
    const SaveBytes mine = need(capture(game));
    co_await answer(game, "TWO SAVES", SDLK_1);
    co_await hl::until([&] { return !game.world.paused(); });
    game.world.set_paused(true);
    need(co_await game.online.flush(60s));
    const hl::CloudSave kept = need(co_await elsewhere.read(save_slot));
    check(std::ranges::equal(kept.data.bytes(), mine),
          "a conflict is put to the player, whose choice reaches both devices");
    game.world.set_paused(false);
}

hl::Task<> win(Game& game) {
    co_await fly_through(game, Chapter::boss_fight);
    check(game.flight.warden.health <= 0 && game.flight.ship.health > 0, "the Warden falls");
    const std::vector<Menu::Row>& rows = game.ui.menu->rows;
    co_await hl::until([&] { return std::ranges::any_of(rows, &Menu::Row::marked); });
    const std::string& best = std::ranges::find_if(rows, &Menu::Row::marked)->right;
    check(best == std::to_string(game.flight.score), "the leaderboard shows the score, " + best);
    co_await answer(game, "CLEAR SKIES", SDLK_RETURN);
}

hl::Task<> second_sitting(Game& game, const SaveBytes& saved) {
    co_await resume(game, saved);
    co_await clash_with_another_device(game);
    co_await win(game);
    co_await press(SDLK_b);
    co_await fly_the_route(game);
}

hl::Task<hl::Result<>> alongside_story(Game& game, hl::Task<> play) {
    const auto end =
        co_await hl::timeout(hl::when_any(story(game), std::move(play)), hl::real_delay(4min));
    if (end) co_return {};
    co_return hl::fail(end.error().about("autoplay"));
}

void sit(Game& game, hl::Task<> play) {
    need(game.run(alongside_story(game, std::move(play))));
    if (game.quit) throw std::runtime_error("autoplay was stopped before its end");
}

}  // namespace

void autoplay(Host& host) {
    SaveBytes saved;
    {
        Game game(host);
        sit(game, first_sitting(game, saved));
        draw(game);
        need(hl::write_file_blocking(host.options.screenshot, host.window.screenshot()));
        std::printf("    wrote %s, and quit\n", host.options.screenshot.c_str());
    }
    Game game(host);
    sit(game, second_sitting(game, saved));
}

}  // namespace windward
