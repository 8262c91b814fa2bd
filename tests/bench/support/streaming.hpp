#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "frame_loop.hpp"
#include "gpu.hpp"

namespace bench {

/// Loads each path as a texture and releases it after use.
inline hl::Task<> stream(hl::Assets& assets, const std::vector<std::string>& paths) {
    const hl::Batch<Texture> textures = assets.load_all<Texture>(paths);
    while (const auto load = co_await textures.next()) {
        if (!load->result()) std::printf("  %s\n", load->result().error().message().c_str());
    }
}

/// Streams `paths` from `folders` while `loop` runs, with two workers and a 2 ms budget.
inline void stream_in(const FrameLoop& loop, const std::vector<std::string>& folders,
                      const std::vector<std::string>& paths, Gpu& gpu, FrameTimes& times) {
    hl::Runtime runtime({.workers = 2});
    hl::Assets assets(runtime, {.cache_bytes = 0});
    for (const std::string& folder : folders) assets.mount(folder);
    add_texture_loader(assets, gpu);

    hl::Scope scene(runtime);
    const hl::TaskHandle task = scene.spawn(stream(assets, paths));
    loop.run(times, [&] {
        runtime.tick(FrameTimes::period);
        return task.done();
    });
}

}  // namespace bench
