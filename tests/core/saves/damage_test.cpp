#include <csignal>

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "bytes/byte_writer.hpp"
#include "bytes/checksum.hpp"
#include "saves/slot_folder.hpp"
#include "saves_world.hpp"

namespace hitchless::test {
namespace {

namespace fs = std::filesystem;

class TwoSaves : public SavesWorld {
public:
    TwoSaves() {
        save("a", "one");
        save("a", "two");
    }
};

TEST_F(TwoSaves, AnyDamageToTheNewestOpensTheOlderAndSaysSo) {
    const std::string good = contents_of(folder.path(newest));
    std::vector<std::string> damaged{std::string(good.size(), 0), good + "x"};
    for (std::size_t index = 0; index < good.size(); ++index) {
        damaged.push_back(good.substr(0, index));
        for (int bit = 0; bit < 8; ++bit) {
            damaged.emplace_back(good)[index] = static_cast<char>(good[index] ^ (1 << bit));
        }
    }
    for (const std::string& contents : damaged) {
        folder.write(newest, contents);
        ASSERT_EQ(load("a"), "older: one") << testing::PrintToString(contents);
    }
    fs::remove(folder.path(newest));
    EXPECT_EQ(load("a"), "older: one");
    EXPECT_TRUE(finish(saves.list())->at(0).info.value().older);
}

TEST_F(TwoSaves, ADamagedNewestNeverDisplacesTheGoodOlder) {
    std::string contents = contents_of(folder.path(newest));
    contents.back() = '!';
    folder.write(newest, contents);
    save("a", "three");
    EXPECT_EQ(load("a"), "three");
    folder.write(newest, "");
    EXPECT_EQ(load("a"), "older: one");
}

TEST_F(TwoSaves, WithBothDamagedTheSlotIsCorruptNotMissingAndCanBeWritten) {
    folder.write(newest, "");
    folder.write(previous, "");
    EXPECT_TRUE(failed_with(finish(saves.read("a")), ErrorCode::corrupt, newest));
    EXPECT_TRUE(failed_with(finish(saves.list())->at(0).info, ErrorCode::corrupt));
    fs::remove(folder.path(newest));
    EXPECT_EQ(load("a"), "corrupt");
    save("a", "three");
    EXPECT_EQ(load("a"), "three");
}

TEST_F(TwoSaves, ANewerFormatIsAnErrorAndIsNeverOverwritten) {
    std::string start = contents_of(folder.path(newest)).substr(0, 36);
    start[8] = 2;
    std::vector<std::byte> sum;
    detail::ByteWriter(sum).fixed(detail::checksum(std::as_bytes(std::span(start))));
    const std::string future =
        start.append(reinterpret_cast<const char*>(sum.data()), sum.size()) + "a new layout";
    for (const char* copy : {newest, previous}) {
        folder.write(newest, "");
        folder.write(copy, future);
        EXPECT_TRUE(failed_with(finish(saves.read("a")), ErrorCode::unsupported, "version 2"));
        EXPECT_TRUE(failed_with(finish(saves.list())->at(0).info, ErrorCode::unsupported));
        EXPECT_TRUE(failed_with(finish(saves.write("a", "three")), ErrorCode::unsupported));
        EXPECT_EQ(contents_of(folder.path(copy)), future);
    }
}

TEST_F(TwoSaves, AnUnreadableSaveIsNeitherMissingNorPassedOver) {
    const auto expect_unreadable = [&] {
        EXPECT_TRUE(failed_with(finish(saves.read("a")), ErrorCode::io, newest));
        EXPECT_TRUE(failed_with(finish(saves.list())->at(0).info, ErrorCode::io));
        EXPECT_TRUE(failed_with(finish(saves.write("a", "three")), ErrorCode::io));
    };
    const auto working = files.before;
    files.before = [](const Step& step) {
        return step.path.ends_with(newest) ? fail(ErrorCode::io, "Permission denied") : Result<>();
    };
    expect_unreadable();
    files.before = working;
    EXPECT_EQ(load("a"), "two");

    fs::remove(folder.path(newest));
    fs::create_directory(folder.path(newest));
    expect_unreadable();
    if (!can_make_links) return;
    fs::remove(folder.path(newest));
    fs::create_symlink(folder.path("unmounted/drive"), folder.path(newest));
    expect_unreadable();
}

TEST_F(TwoSaves, AnUnreachableFolderIsNotAnEmptyOne) {
    std::vector<std::string> names{newest, std::string(newest) + "/saves"};
    if (can_make_links) {
        fs::create_symlink(folder.path("unmounted/drive"), folder.path("link"));
        names.insert(names.end(), {"link", "link/saves"});
    }
    for (const std::string& name : names) {
        const SaveSlots lost(runtime, {.folder = folder.path(name)});
        EXPECT_TRUE(failed_with(finish(lost.read("a")), ErrorCode::io, name));
        EXPECT_TRUE(failed_with(finish(lost.list()), ErrorCode::io, name));
        EXPECT_TRUE(failed_with(finish(lost.remove("a")), ErrorCode::io, name));
    }
}

TEST_F(TwoSaves, AFullDiskAtAnyStepIsAnErrorAndTheOldSaveSurvives) {
    for (const bool stays_full : {false, true}) {
        std::set<std::string> failed_steps;
        for (int failing = 0;; ++failing) {
            save("a", "two");
            int steps = 0;
            const auto working = std::exchange(files.before, [&](const Step& step) -> Result<> {
                const int number = steps++;
                if (number == failing) failed_steps.insert(step.name);
                const bool full = number == failing || (stays_full && number > failing);
                return full && step.name != "remove" ? fail(ErrorCode::io, "full") : Result<>();
            });
            const Result<> written = finish(saves.write("a", "three"));
            files.before = working;
            if (steps <= failing) break;
            EXPECT_TRUE(failed_with(written, ErrorCode::io, folder.path(), "full"));
            // A disk that also refuses the undo leaves the old save as the previous copy.
            if (stays_full && load("a") == "three") fs::remove(folder.path(newest));
            EXPECT_THAT(load("a"), testing::AnyOf("two", stays_full ? "older: two" : "two"));
            EXPECT_THAT(names_in(folder.path()), testing::IsSubsetOf({newest, previous}));
        }
        EXPECT_THAT(failed_steps, ElementsAre("close", "create", "lock", "open", "rename", "sync",
                                              "sync folder", "write"));
    }
}

#ifndef _WIN32  // It cannot limit the size of one program's files.
TEST_F(TwoSaves, AWriteThatTheSystemCutsShortIsAnError) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{1 << 20, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const Result<> written = finish(saves.write("a", std::string(1 << 20, 'x')));
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(failed_with(written, ErrorCode::io, "too large"));
    EXPECT_EQ(load("a"), "two");
}
#endif

using SaveFormat = SavesWorld;

TEST_F(SaveFormat, Version1IsReadAndWrittenAsTheGoldenFile) {
    constexpr std::string_view data = "level 3, 250 gold";
    constexpr SaveTime time{1'700'000'000'123'456us};
    const std::string golden = contents_of(HITCHLESS_GOLDEN_SAVE);
    folder.write(newest, golden);
    EXPECT_EQ(load("a"), data);
    EXPECT_EQ(finish(saves.read("a")).value().info.time, time);

    detail::SlotFolder slots(files, folder.path());
    ASSERT_TRUE(
        succeeded(slots.write("b", std::as_bytes(std::span(data)), time, heap_allocator())));
    EXPECT_EQ(contents_of(folder.path("slot-b.save")), golden);
}

TEST_F(SaveFormat, TheChecksumOfLongDataIsFixed) {
    save("a", std::string((1 << 20) + 1, 'x'));
    EXPECT_EQ(finish(saves.read("a")).value().info.checksum, 0x14d8798ed710c966U);
}

}  // namespace
}  // namespace hitchless::test
