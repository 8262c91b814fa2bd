// Saves twice, damages the newest copy as a failing disk might, and gets the one before it back.

#include <cstdio>
#include <filesystem>

#include <hitchless/core.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

namespace {

hl::Task<> play(const hl::SaveSlots& saves, bool& recovered) {
    for (const char* progress : {"village", "castle"}) {
        const hl::Result<> written = co_await saves.write("quick", progress);
        if (!written) co_return;  // The log has the cause.
        std::printf("saved in the %s\n", progress);
    }

    const hl::Result<std::vector<hl::SaveSlot>> slots = co_await saves.list();
    if (!slots) co_return;
    for (const hl::SaveSlot& slot : *slots) {
        std::printf("slot \"%s\": %s\n", slot.name.c_str(),
                    slot.info ? "ready" : slot.info.error().message().c_str());
    }

    std::filesystem::resize_file(*saves.folder() + "/slot-quick.save", 10);

    const hl::Result<hl::Save> save = co_await saves.read("quick");
    if (!save) co_return;
    const std::string place(save->data.text());
    if (save->info.older) std::puts("the newest save is damaged, so the one before it opens");
    std::printf("back in the %s\n", place.c_str());

    const hl::Result<> removed = co_await saves.remove("quick");
    recovered = removed && save->info.older && place == "village";
}

}  // namespace

int main() {
    bool recovered = false;
    hl::Runtime runtime;
    // A game would pass {.game = "Its Name"}, for the player's own data folder.
    const hl::SaveSlots saves(runtime, {.folder = "sample-saves"});
    hl::Scope scene(runtime);
    const hl::TaskHandle task = scene.spawn(play(saves, recovered));
    while (!task.done()) {
        runtime.wait_for_work(16ms);
        runtime.tick(16ms);
    }
    if (recovered) std::filesystem::remove(*saves.folder());
    return recovered ? 0 : 1;
}
