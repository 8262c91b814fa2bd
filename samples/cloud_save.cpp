// One player saves on two devices from the same start. The second finds the conflict and merges.

#include <cstdio>
#include <filesystem>

#include <hitchless/net.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

namespace {

constexpr const char* folder = "sample-cloud-save";

/// Each device has its own folder. One file stands in for the server.
hl::CloudSaves device(hl::Runtime& runtime, const std::string& name) {
    const std::string root = std::string(folder) + '/';
    const hl::Online online(
        runtime, {.folder = root + name,
                  .backend = hl::embedded_backend(runtime, {.file = root + "server.sqlite"}),
                  .credentials = {hl::Credentials::Kind::custom, "the store's id for Ada", "Ada"},
                  .on_conflict = [](const std::string& slot) {
                      std::printf("\"%s\" has a conflict\n", slot.c_str());
                  }});
    return online.saves();
}

hl::Task<> play(hl::CloudSaves desk, hl::CloudSaves laptop, bool& merged) {
    co_await desk.write("bag", "rope").delivered();
    co_await laptop.read("bag");

    co_await desk.write("bag", "rope, lamp").delivered();
    const hl::Result<> sent = co_await laptop.write("bag", "rope, key").delivered();
    if (sent || sent.error().code() != hl::ErrorCode::conflict) co_return;

    const hl::Result<hl::SaveConflict> conflict = co_await laptop.conflict("bag");
    if (!conflict || !conflict->mine) co_return;
    const std::string mine(conflict->mine->data.text());
    const std::string theirs(conflict->theirs.data.text());
    std::printf("here: %s\nthere: %s\n", mine.c_str(), theirs.c_str());
    std::string both = mine + theirs.substr(theirs.find(','));
    co_await laptop.resolve(*conflict, std::move(both)).delivered();

    const hl::Result<hl::CloudSave> save = co_await desk.read("bag");
    const hl::Result<std::vector<hl::LosingSave>> losers = co_await laptop.losers("bag");
    if (!save || !losers) co_return;
    const std::string bag(save->data.text());
    std::printf("the desk now has: %s\nthe laptop keeps %zu losers\n", bag.c_str(), losers->size());
    merged = bag == "rope, key, lamp" && losers->size() == 2;
}

}  // namespace

int main() {
    bool merged = false;
    std::filesystem::remove_all(folder);
    {
        hl::Runtime runtime;
        hl::Scope scene(runtime);
        const hl::TaskHandle task =
            scene.spawn(play(device(runtime, "desk"), device(runtime, "laptop"), merged));
        while (!task.done()) {
            runtime.wait_for_work(16ms);
            runtime.tick(16ms);
        }
    }
    std::filesystem::remove_all(folder);
    return merged ? 0 : 1;
}
