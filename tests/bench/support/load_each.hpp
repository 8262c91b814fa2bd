#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include <hitchless/loaders.hpp>

#include "harness.hpp"

namespace bench {

/// Loads `paths` from `mount` on a fresh runtime, releasing each after use, and sums `size_of`.
template <class T, class SizeOf>
std::size_t load_each(const std::string& mount, const std::vector<std::string>& paths,
                      unsigned workers, SizeOf size_of) {
    namespace hl = hitchless;
    hl::Runtime runtime({.workers = workers});
    hl::Assets assets(runtime, {.cache_bytes = 0});
    assets.mount(mount);
    hl::Scope scope(runtime);
    std::size_t bytes = 0;
    const hl::TaskHandle task = scope.spawn([&]() -> hl::Task<> {
        const hl::Batch<T> batch = assets.load_all<T>(paths);
        while (const auto load = co_await batch.next()) {
            const hl::Result<hl::Asset<T>> asset = load->result();
            if (!asset) require(false, asset.error().message());
            bytes += size_of(**asset);
        }
    });
    for (runtime.tick(hl::Duration()); !task.done(); runtime.tick(hl::Duration())) {
        runtime.wait_for_work(std::chrono::milliseconds(10));
    }
    return bytes;
}

}  // namespace bench
