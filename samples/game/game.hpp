#pragma once

#include <deque>

#include <hitchless/net.hpp>

#include "content.hpp"
#include "engine/canvas.hpp"
#include "engine/frame_log.hpp"
#include "engine/mixer.hpp"
#include "engine/terrain.hpp"
#include "engine/window.hpp"
#include "options.hpp"
#include "play/flight.hpp"
#include "view/sparks.hpp"
#include "view/ui.hpp"

namespace windward {

enum class Chapter : std::uint8_t { loading, title, flight, cutscene, boss_fight, results };

struct Controls {
    Vec2 steer;  ///< Only its direction counts.
    bool fire = false;
};

/// What lasts for as long as the process does.
struct Host {
    Options options;
    Window window{options};
    std::shared_ptr<hl::TraceRecorder> trace =
        options.trace.empty() ? nullptr : std::make_shared<hl::TraceRecorder>();
    FrameLog frames{};
};

/// Everything that one sitting owns. Tasks share it freely: they all run on one thread.
struct Game {
    explicit Game(Host& its_host);

    /// Runs frames until the player quits or `story` ends, and gives its error if it has one.
    hl::Result<> run(hl::Task<hl::Result<>> story);

    const Tuning& tuning() const { return *content.tuning.get(); }
    std::filesystem::path editable_folder() const { return options.home / "edit-me"; }

    void sound(Effect effect) { mixer.play(content[effect]); }

    Host& host;
    const Options& options = host.options;
    Ui ui;  ///< Before the runtime, whose log writes to it.

    hl::Runtime runtime;
    hl::Assets assets;
    hl::Online online;
    Canvas canvas;
    Mixer mixer;
    Content content;
    Terrain terrain;

    Controls controls;
    hl::Event<SDL_Keycode> keys;
    bool blocking = false;
    bool conflicted = false;  ///< An upload has found another device's save.
    bool quit = false;

    Chapter chapter = Chapter::loading;
    Flight flight;
    hl::Machine<Game> warden;
    std::deque<Sentry> sentries;
    Sparks sparks;
    Vec2 camera = runway;
    float shake = 0;  ///< Of the camera, in pixels.

    // Last, so that their tasks are cancelled before anything that they use is destroyed.
    hl::Scope scene{runtime};
    hl::Scope world{scene};  ///< What the pause key stops.
};

}  // namespace windward
