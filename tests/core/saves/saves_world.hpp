#pragma once

#include <set>

#include "support/folders.hpp"
#include "support/system.hpp"
#include "support/world.hpp"
#include "victim.hpp"
#include "watched_files.hpp"

namespace hitchless::test {

inline std::set<std::string> names_in(const std::string& folder) {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(native(folder))) {
        names.insert(spelling_of(entry.path().filename()));
    }
    return names;
}

/// A read's outcome as text: the data, "older: " and the data, or the error's code.
inline std::string outcome_of(const Result<Save>& save) {
    if (!save) return std::string(to_string(save.error().code()));
    return std::string(save->info.older ? "older: " : "").append(save->data.text());
}

/// A base, so that these outlive the runtime, which finishes saves as it is destroyed.
struct Disk {
    TemporaryFolder folder;
    WatchedFiles files;
};

class SavesWorld : public Disk, public World {
public:
    static constexpr const char* newest = "slot-a.save";
    static constexpr const char* previous = "slot-a.previous";

    void save(std::string_view slot, std::string data) {
        EXPECT_TRUE(succeeded(finish(saves.write(slot, std::move(data)))));
    }
    std::string load(std::string_view slot) { return outcome_of(finish(saves.read(slot))); }

    std::vector<std::string> listed() {
        std::vector<std::string> names;
        const std::vector<SaveSlot> slots = finish(saves.list()).value();
        names.reserve(slots.size());
        for (const SaveSlot& slot : slots) names.push_back(slot.name);
        return names;
    }

    SaveSlots saves{runtime, {.folder = folder.path()}, files};
};

}  // namespace hitchless::test
