// Start-up and the frame loop.
#include "game.hpp"

#include <cstdio>
#include <thread>

#include "play/play.hpp"
#include "view/view.hpp"

namespace windward {
namespace {

using Clock = std::chrono::steady_clock;

/// So the player sees, for one, why an edited file was refused.
hl::LogHook log_to(Ui& ui) {
    return [&ui](hl::LogLevel /*level*/, std::string_view message) {
        std::fprintf(stderr, "%s\n", std::string(message).c_str());
        ui.notify(std::string(message));
    };
}

/// The one load that blocks, since even the loading screen needs it.
hl::Asset<Typeface> load_typeface(Game& game) {
    const std::filesystem::path file = WINDWARD_FONT;
    add_texture_loaders(game.assets, game.host.window.renderer());
    game.assets.mount(file.parent_path().string());
    auto typeface = game.runtime.wait(game.assets.load<Typeface>(file.filename().string()));
    if (!typeface) throw std::runtime_error(typeface.error().message());
    return *typeface;
}

Controls read_keyboard() {
    const Uint8* down = SDL_GetKeyboardState(nullptr);
    const auto either = [&](SDL_Scancode a, SDL_Scancode b) { return real(down[a] | down[b]); };
    return {.steer = {either(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) -
                          either(SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
                      either(SDL_SCANCODE_DOWN, SDL_SCANCODE_S) -
                          either(SDL_SCANCODE_UP, SDL_SCANCODE_W)},
            .fire = down[SDL_SCANCODE_SPACE] != 0};
}

void read_input(Game& game) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) game.quit = true;
        if (event.type != SDL_KEYDOWN || event.key.repeat != 0) continue;
        const SDL_Keycode key = event.key.keysym.sym;
        if (key == SDLK_ESCAPE) game.quit = true;
        if (key == SDLK_b) game.blocking = !game.blocking;
        if (key == SDLK_TAB) game.ui.overlay = !game.ui.overlay;
        game.keys.fire(key);
        break;  // One key a frame, so that a task that waits for keys misses none.
    }
    if (!game.options.autoplay) game.controls = read_keyboard();
}

Frame::Kind kind_of_frame(const Game& game) {
    if (game.world.paused()) return Frame::Kind::other;
    if (game.chapter == Chapter::boss_fight) return Frame::Kind::boss_fight;
    if (game.chapter != Chapter::flight) return Frame::Kind::other;
    return game.blocking ? Frame::Kind::blocking_flight : Frame::Kind::streaming_flight;
}

bool waits_for_workers(const Game& game) {
    return game.assets.loads_in_flight() > 0 || game.ui.progress || game.ui.menu ||
           game.world.paused();
}

void run_frame(Game& game, hl::Duration delta, Clock::time_point due) {
    read_input(game);

    const Clock::time_point before = Clock::now();
    game.runtime.tick(delta);
    if (game.blocking) game.terrain.block_until_ready(game.runtime);
    const Milliseconds update = Clock::now() - before;

    // The quick test has no time to draw every frame.
    if (!game.options.quick || game.runtime.frame() % 50 == 0) draw(game);
    SDL_RenderFlush(&game.host.window.renderer());
    game.host.frames.add({kind_of_frame(game), update, Clock::now() - due});
    SDL_RenderPresent(&game.host.window.renderer());
}

}  // namespace

// Slow steps are not logged, since the overlay shows them.
Game::Game(Host& its_host)
    : host(its_host),
      runtime({.slow_step = 0s, .log = log_to(ui), .profiler = host.trace}),
      assets(runtime, {.cache_bytes = Terrain::cached_tiles * tile_bytes(options.tile_pixels()),
                       .hot_reload = true}),
      online(connect(*this, "this-device")),
      canvas(host.window.renderer(), load_typeface(*this)),
      warden(warden_states(), *this) {}

hl::Result<> Game::run(hl::Task<hl::Result<>> story) {
    const hl::TaskHandle task = scene.spawn(std::move(story));
    for (Clock::time_point due = Clock::now(), previous = due; !quit && !task.done();) {
        // Autoplay takes even steps, so that it plays the same game on a machine of any speed.
        const hl::Duration elapsed = std::min<hl::Duration>(due - previous, 100ms);
        run_frame(*this, options.autoplay ? frame_period : elapsed, due);

        previous = due;
        if (options.quick) {
            if (waits_for_workers(*this)) runtime.wait_for_work(2ms);
            due = Clock::now();
        } else {
            due = std::max(due + frame_period, Clock::now());
            std::this_thread::sleep_until(due);
        }
    }
    return task.done() ? task.result() : hl::Result<>();
}

}  // namespace windward
