// The loading screen: makes the files that are missing, and loads those that stay in memory.
#include "art/art.hpp"
#include "play/play.hpp"

namespace windward {
namespace {

namespace fs = std::filesystem;

/// Raise the number when the art changes.
fs::path art_folder(const Options& options) {
    return options.cache / ("art-1-" + std::to_string(options.tile_pixels()));
}

hl::Future<> make_if_missing(hl::Runtime& runtime, const fs::path& folder, const Recipe& recipe) {
    return runtime.run([path = folder / recipe.path, make = recipe.make] {
        return fs::exists(path) ? hl::Result<>() : hl::write_file_blocking(path.string(), make());
    });
}

hl::Task<hl::Result<>> make_files(Game& game) {
    std::vector<Recipe> recipes;
    add_islands(recipes, game.options.tile_pixels());
    add_sprites(recipes);
    add_sounds(recipes);

    const Recipe tuning{Tuning::path, [] { return Tuning::original; }};
    std::vector jobs{make_if_missing(game.runtime, game.editable_folder(), tuning)};
    for (const Recipe& recipe : recipes) {
        jobs.push_back(make_if_missing(game.runtime, art_folder(game.options), recipe));
    }
    for (std::size_t done = 0; done < jobs.size(); ++done) {
        game.ui.progress = {"Painting the islands, on the first run only",
                            real(done) / real(jobs.size())};
        if (const hl::Result<> made = co_await jobs[done]; !made) co_return made;
    }
    co_return {};
}

hl::Task<> announce_tuning(Game& game) {
    if (const auto first = co_await game.content.tuning; !first) {
        game.ui.notify(first.error().message());
    }
    while (co_await game.content.tuning.changed()) game.ui.notify("Reloaded tuning.txt");
}

}  // namespace

hl::Task<hl::Result<>> load_content(Game& game) {
    if (const hl::Result<> made = co_await make_files(game); !made) co_return made;

    hl::Assets& assets = game.assets;
    assets.mount(art_folder(game.options).string());
    assets.mount(game.editable_folder().string());  // The later mount wins.

    // A broken tuning file must not keep the game from starting.
    assets.set_placeholder(Tuning::defaults());
    game.content.tuning = assets.load<Tuning>(Tuning::path);
    game.scene.spawn(announce_tuning(game));

    const hl::Batch<Texture> sprites = assets.load_all<Texture>(sprite_paths);
    const hl::Batch<hl::Sound> effects = assets.load_all<hl::Sound>(effect_paths);
    const hl::Load<hl::Music> theme = assets.load<hl::Music>("theme.wav");
    while (!sprites.done() || !effects.done()) {
        game.ui.progress = {"Loading", hl::fraction_of(sprites, effects)};
        co_await hl::next_frame();
    }

    const auto loaded = co_await hl::when_all(sprites, effects, theme);
    if (!loaded) co_return hl::fail(loaded.error());
    hl::Asset<hl::Music> music;
    std::tie(game.content.sprites, game.content.effects, music) = *loaded;
    game.mixer.loop(game.runtime, *music);
    game.ui.progress = {"Loading", 1};
    co_return {};
}

}  // namespace windward
