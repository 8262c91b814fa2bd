// Windward: a small game on Hitchless and SDL2. See docs/demo.md, and then play/story.cpp.
#include <cstdio>
#include <random>

#include "autoplay.hpp"
#include "play/play.hpp"

namespace windward {
namespace {

namespace fs = std::filesystem;

/// Keeps autoplay away from the player's own files and account.
class Sandbox {
public:
    explicit Sandbox(Options& options) {
        options.autoplay = true;
        options.account = name_;
        options.home = folder_;
        if (options.quick) options.cache = folder_;
        if (!options.screenshot.empty()) return;
        options.screenshot = ((options.quick ? folder_ : "") / "windward.png").string();
    }
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox() {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }

private:
    std::string name_ = "windward-" + std::to_string(std::random_device()()) +
                        std::to_string(std::random_device()());
    fs::path folder_ = fs::temp_directory_path() / name_;
};

fs::path users_folder() {
    const std::unique_ptr<char, decltype(&SDL_free)> folder(SDL_GetPrefPath("", "Windward"),
                                                            SDL_free);
    if (!folder) throw std::runtime_error("there is no folder for saves: pass --home");
    return folder.get();
}

hl::Result<> play(Host& host) {
    Options& options = host.options;
    if (options.autoplay || !host.window.visible()) {
        const Sandbox sandbox(options);
        if (!options.quick) std::puts("Windward plays itself for about a minute and a half.");
        autoplay(host);
        return {};
    }
    if (options.home.empty()) options.home = users_folder();
    Game game(host);
    std::printf("While it runs, edit %s\n",
                (game.editable_folder() / Tuning::path).string().c_str());
    return game.run(story(game));
}

hl::Result<> run(const Options& options) try {
    Host host{options};
    const hl::Result<> played = play(host);
    host.frames.print_report();
    const hl::Result<> traced = host.trace ? host.trace->write(options.trace) : hl::Result<>();
    return played ? traced : played;
} catch (const std::exception& error) {
    return hl::fail(hl::ErrorCode::exception, error.what());
}

}  // namespace
}  // namespace windward

int main(int argc, char** argv) {
    const auto options = windward::parse_options({argv + 1, argv + argc});
    if (!options) {
        std::fputs(windward::usage, stderr);
        return 2;
    }
    const auto result = windward::run(*options);
    if (!result) std::fprintf(stderr, "%s\n", result.error().message().c_str());
    return result ? 0 : 1;
}
