#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <hitchless/core.hpp>
#include <hitchless/loaders.hpp>

#include "parts.hpp"

namespace hl = hitchless;
using namespace std::chrono_literals;

namespace {

struct Game {
    void show(const std::string& message) const {
        std::printf("at %.1f: %s\n", progress, message.c_str());
    }

    std::vector<std::string> paths{"sky.ppm"};
    double progress = 0;
    bool ready = false;
    int total = 0;
};

hl::Task<int> count_down() {
    co_await hl::delay(500ms);
    co_await hl::frames(3);
    co_return 3;
}

hl::Task<> enter_level(hl::Runtime& runtime, hl::Assets& assets, Game& game) {
    auto level = assets.load_all<hl::Image>(game.paths);
    while (!level.done()) {
        game.progress = level.fraction();
        co_await hl::next_frame();
    }
    hl::Result<hl::Asset<hl::Image>> sky = co_await assets.load<hl::Image>("sky.ppm");
    if (!sky) co_return game.show(sky.error().message());
    const hl::Image& image = **sky;

    const hl::Result<int> path = co_await runtime.run([] { return 10; });
    const int count = co_await count_down();
    hl::Promise<int> promise(runtime);
    runtime.post([&] {
        game.ready = true;
        promise.set(100);
    });
    co_await hl::until([&] { return game.ready; });
    const hl::Result<int> promised = co_await promise.future();
    game.total = image.width() + *path + count + *promised;
}

}  // namespace

bool plays_a_level() {
    std::filesystem::create_directory("content");
    std::ofstream("content/sky.ppm") << "P6 2 1 255\nabcdef";

    Game game;
    hl::Runtime runtime({.workers = 2, .budget = 2ms});
    hl::Assets assets(runtime, {.cache_bytes = 64 << 20});
    assets.mount("content");
    hl::Scope scene(runtime);
    const hl::TaskHandle task = scene.spawn(enter_level(runtime, assets, game));
    while (!task.done()) runtime.tick(16ms);
    return game.total == 115;
}
