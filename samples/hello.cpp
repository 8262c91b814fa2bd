#include <cstdio>

#include <hitchless/loaders.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

hl::Task<> show_sky(hl::Assets& assets) {
    auto sky = co_await assets.load<hl::Image>("sky.png");  // read and decoded on a worker
    co_await hl::delay(500ms);                              // game time
    if (sky) std::printf("the sky is %d pixels wide\n", (*sky)->width());
    if (!sky) std::puts(sky.error().message().c_str());
}

int main() {
    hl::Runtime runtime;
    hl::Assets assets(runtime);
    assets.mount("content");  // a folder, a zip or a pack
    hl::Scope scene(runtime);
    const hl::TaskHandle task = scene.spawn(show_sky(assets));
    while (!task.done()) runtime.tick(16ms);  // once per frame of your own loop
}
