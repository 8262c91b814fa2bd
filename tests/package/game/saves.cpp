#include <hitchless/core.hpp>

#include "parts.hpp"

namespace hl = hitchless;
using namespace std::chrono_literals;

bool saves_and_loads() {
    hl::Runtime runtime;
    const hl::SaveSlots saves(runtime, {.folder = "saves"});
    bool restored = false;
    hl::Scope scene(runtime);
    const hl::TaskHandle task = scene.spawn([&]() -> hl::Task<> {
        co_await hl::delay(100ms);
        co_await saves.write("quick", std::string("level 2"));
        const hl::Result<hl::Save> save = co_await saves.read("quick");
        restored = save && save->data.text() == "level 2";
    });
    while (!task.done()) runtime.tick(16ms);
    return restored;
}
