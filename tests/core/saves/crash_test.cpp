#include <algorithm>
#include <map>

#include "saves/slot_folder.hpp"
#include "saves_world.hpp"
#include "victim_process.hpp"

namespace hitchless::test {
namespace {

// Under a sanitizer each child costs from 10 to 35 times as much.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HITCHLESS_FEW_KILLS
#endif
#endif
#if defined(_WIN32)  // There each child is a new program.
constexpr int kills = 100;
#elif defined(HITCHLESS_FEW_KILLS)
constexpr int kills = 200;
#else
constexpr int kills = 1000;
#endif

/// Slot "a", from whichever copy, as a newly started game would find it. Starts no thread.
std::string state_in(const std::string& folder) {
    detail::SlotFolder slots(platform::native_file_system(), folder);
    const auto lock = slots.try_lock(detail::SlotFolder::IfMissing::fail);
    const Result<Save> save = slots.read("a", heap_allocator());
    return save ? std::string(save->data.text()) : outcome_of(save);
}

TEST(SaveCrashes, KillsAtRandomPointsLoseNoAcknowledgedSaveAndBringNoneBack) {
    const TemporaryFolder folder;
    int acknowledged = 0;
    std::minstd_rand random(4);
    int half_written = 0;
    for (int round = 0; round < kills; ++round) {
        const auto kill_step = static_cast<unsigned>(random() % 30);
        const bool stand_still = random() % 2 == 0;
        const std::string said =
            kill_when_asked({folder.path(), acknowledged, kill_step, stand_still});
        ASSERT_THAT(said, HasSubstr("!")) << "round " << round;
        ASSERT_THAT(said, testing::Not(HasSubstr("?"))) << "round " << round;
        acknowledged += static_cast<int>(std::ranges::count(said, '+'));

        const std::set<std::string> left = names_in(folder.path());
        if (!left.empty() && left.begin()->ends_with(".tmp")) ++half_written;
        const std::string state = state_in(folder.path());
        // What a game has seen must last too, so a change that came through counts from now on.
        if (state == state_after(acknowledged + 1)) ++acknowledged;
        ASSERT_EQ(state, state_after(acknowledged)) << "round " << round;
        ASSERT_THAT(names_in(folder.path()),
                    testing::IsSubsetOf({"slot-a.save", "slot-a.previous"}));
    }
    EXPECT_GT(acknowledged, kills / 4);
    EXPECT_GT(half_written, kills / 10);
}

/// A disk that promises only what was synced. After a power cut, a file has lost what was written
/// since its sync, and any subset of the folder's changes since its sync has happened.
class VolatileDisk {
public:
    void apply(const Step& step) {
        const std::string name = std::filesystem::path(step.path).filename().string();
        if (step.name == "create") {
            change({"", name, std::make_shared<File>()});
        } else if (step.name == "write") {
            names_.at(name)->written.append(reinterpret_cast<const char*>(step.bytes.data()),
                                            step.bytes.size());
        } else if (step.name == "sync") {
            names_.at(name)->synced = names_.at(name)->written;
        } else if (step.name == "rename" && names_.contains(name)) {
            change({name, std::filesystem::path(step.to).filename().string(), names_.at(name)});
        } else if (step.name == "remove") {
            change({name, "", nullptr});
        } else if (step.name == "sync folder" && step.path == folder.path()) {
            synced_names_ = names_;
            unsynced_.clear();
        }
    }

    std::set<std::string> states_after_a_power_cut() const {
        std::set<std::string> states;
        for (unsigned subset = 0; subset < 1U << unsynced_.size(); ++subset) {
            Names names = synced_names_;
            for (std::size_t index = 0; index < unsynced_.size(); ++index) {
                if ((subset >> index & 1) != 0) unsynced_[index].apply_to(names);
            }
            const TemporaryFolder restarted;
            for (const auto& [name, file] : names) restarted.write(name, file->synced);
            states.insert(state_in(restarted.path()));
        }
        return states;
    }

    TemporaryFolder folder;

private:
    struct File {
        std::string written;
        std::string synced;
    };
    using Names = std::map<std::string, std::shared_ptr<File>>;

    struct Change {
        void apply_to(Names& names) const {
            names.erase(from);
            if (file) names[to] = file;
        }

        std::string from;
        std::string to;
        std::shared_ptr<File> file;
    };

    void change(Change made) { unsynced_.emplace_back(std::move(made)).apply_to(names_); }

    Names names_;
    Names synced_names_;
    std::vector<Change> unsynced_;
};

TEST(SaveCrashes, APowerCutAtAnyStepLeavesTheOldStateOrTheNew) {
    VolatileDisk disk;
    WatchedFiles files;
    std::set<std::string> possible;
    files.before = [&](const Step& step) {
        disk.apply(step);
        possible.merge(disk.states_after_a_power_cut());
        return Result<>();
    };
    Runtime runtime({.workers = 1});
    const SaveSlots saves(runtime, {.folder = disk.folder.path()}, files);
    for (int change = 1; change < 10; ++change) {
        ASSERT_TRUE(succeeded(make_change(runtime, saves, change)));
        ASSERT_EQ(std::exchange(possible, {}),
                  (std::set{state_after(change - 1), state_after(change)}));
        ASSERT_THAT(disk.states_after_a_power_cut(), ElementsAre(state_after(change)));
    }
}

}  // namespace
}  // namespace hitchless::test
