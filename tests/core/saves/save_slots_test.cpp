#include <cstdlib>

#include "saves_world.hpp"

namespace hitchless::test {
namespace {

using Saves = SavesWorld;

TEST_F(Saves, AreWrittenReadAndRemovedFromATask) {
    run_task([&]() -> Task<> {
        EXPECT_EQ(outcome_of(co_await saves.read("a")), "not_found");
        EXPECT_TRUE(succeeded(co_await saves.write("a", "one")));
        EXPECT_TRUE(succeeded(co_await saves.write("a", std::string(100, 'x'))));
        EXPECT_EQ(outcome_of(co_await saves.read("a")), std::string(100, 'x'));
        EXPECT_TRUE(succeeded(co_await saves.remove("a")));
        EXPECT_EQ(outcome_of(co_await saves.read("a")), "not_found");
        EXPECT_TRUE(succeeded(co_await saves.remove("a")));
    });
    EXPECT_THAT(names_in(folder.path()), IsEmpty());
    EXPECT_THAT(logged, IsEmpty());
}

TEST_F(Saves, TakeEveryKindOfBytes) {
    Buffer buffer = heap_allocator().allocate(1).value();
    *buffer.data() = std::byte{'4'};
    saves.write("1", std::vector{std::byte{'1'}});
    saves.write("2", std::vector<std::uint8_t>{'2'});
    saves.write("3", std::vector{'3'});
    saves.write("4", std::move(buffer));
    for (const char* slot : {"1", "2", "3", "4"}) EXPECT_EQ(load(slot), slot);
}

TEST_F(Saves, HoldDataOfAnySize) {
    std::minstd_rand random(1);
    for (const int size : {0, 1, (1 << 20) - 1, 1 << 20, (2 << 20) + 1}) {
        std::string data(static_cast<std::size_t>(size), 0);
        for (char& byte : data) byte = static_cast<char>(random());
        save("a", data);
        EXPECT_TRUE(load("a") == data) << size;
        save("a", "next");
        folder.write(newest, "");
        EXPECT_TRUE(load("a") == "older: " + data) << size;
    }
}

TEST_F(Saves, AreListedWithSizeAndTimeAndWithoutForeignFiles) {
    const auto start = std::chrono::floor<SaveTime::duration>(std::chrono::system_clock::now());
    save("b", "1");
    save("b", "123");
    save("a", "");
    for (const char* name :
         {"notes.txt", "slot-.save", "slot-C.save", "slot-%61.save", "slot-%.save", "slot=63.save",
          "slot-c.save.bak", "slot-c", "slot-b copy.save"}) {
        folder.write(name, "foreign");
    }
    const std::vector<SaveSlot> slots = finish(saves.list()).value();
    ASSERT_THAT(listed(), ElementsAre("a", "b"));
    const SaveInfo info = slots[1].info.value();
    EXPECT_EQ(info.size, 3U);
    EXPECT_TRUE(start <= info.time && info.time <= std::chrono::system_clock::now());
    EXPECT_EQ(info.checksum, finish(saves.read("b"))->info.checksum);
}

TEST_F(Saves, SweepUpTheTemporaryFilesOfKilledProcesses) {
    folder.write(".hitchless-7.tmp", "half a save");
    save("a", "one");
    EXPECT_THAT(names_in(folder.path()), ElementsAre(newest));
}

TEST_F(Saves, KeepAnyNameAsAName) {
    std::set<std::string> names{"..",  ".",       "../up", "/root", "a/b", "a\\b", "CON",
                                "con", "a ",      "a.",    "a",     "A",   "%41",  "a.save",
                                "é",   "e\u0301", "城🏰",  "c:x",   "*",   "\n",   {"a\0b", 3}};
    std::minstd_rand random(2);
    for (const std::size_t size : {79U, 80U, 81U, 119U, 120U}) {
        std::string name(size, 0);
        for (char& byte : name) byte = static_cast<char>(random());
        names.insert({name, std::string(size, 'A'), std::string(size, 'a')});
    }
    for (const std::string& name : names) {
        save(name, "old");
        save(name, name);
    }
    for (const std::string& name : names) EXPECT_EQ(load(name), name);
    EXPECT_THAT(listed(), testing::ElementsAreArray(names));
    const std::set<std::string> file_names = names_in(folder.path());
    EXPECT_EQ(file_names.size(), 2 * names.size());
    // With no capitals and only ASCII, there is nothing for a file system to fold.
    for (const std::string& name : file_names) {
        const std::size_t dot = name.find_first_not_of("-=_%0123456789abcdefghijklmnopqrstuvwxyz");
        EXPECT_THAT(name.substr(0, 5), testing::AnyOf("slot-", "slot="));
        EXPECT_THAT(name.substr(dot), testing::AnyOf(".save", ".previous"));
    }
}

TEST_F(Saves, RefuseANameThatIsEmptyOrTooLong) {
    for (const std::string& name : {std::string(), std::string(121, 'a')}) {
        constexpr ErrorCode code = ErrorCode::invalid_argument;
        EXPECT_TRUE(failed_with(finish(saves.write(name, "x")), code, "max_name_bytes"));
        EXPECT_TRUE(failed_with(finish(saves.read(name)), code, "120"));
        EXPECT_TRUE(failed_with(finish(saves.remove(name)), code, "120"));
    }
}

TEST_F(Saves, MakeTheirFolderOnlyToWriteAndSyncEachNewParent) {
    std::set<std::string> synced;
    files.before = [&](const Step& step) {
        if (step.name == "sync folder" && std::filesystem::exists(folder.path("x/y/z"))) {
            synced.insert(step.path);
        }
        return Result<>();
    };
    saves = SaveSlots(runtime, {.folder = folder.path("x/y/z")}, files);
    EXPECT_THAT(listed(), IsEmpty());
    EXPECT_EQ(load("a"), "not_found");
    EXPECT_TRUE(succeeded(finish(saves.remove("a"))));
    EXPECT_THAT(names_in(folder.path()), IsEmpty());
    for (int round = 0; round < 2; ++round) {
        save("a", "one");
        EXPECT_THAT(std::exchange(synced, {}),
                    testing::IsSupersetOf({folder.path(), folder.path("x"), folder.path("x/y"),
                                           folder.path("x/y/z")}));
        std::filesystem::remove_all(folder.path("x"));
    }
}

TEST_F(Saves, NeedOneOfGameAndFolder) {
    for (const SaveOptions options : {SaveOptions{}, SaveOptions{.game = "a", .folder = "b"}}) {
        EXPECT_TRUE(failed_with(finish(SaveSlots(runtime, options).list()),
                                ErrorCode::invalid_argument, "SaveOptions::game"));
    }
}

#ifdef _WIN32

TEST_F(Saves, DefaultToTheUsersDataFolder) {
    const std::filesystem::path data = _wgetenv(L"LOCALAPPDATA");
    EXPECT_EQ(SaveSlots(runtime, {.game = "Game"}).folder(), spelling_of(data / "Game/saves"));
}

#else

/// Sets or, with null, clears an environment variable for as long as it lives.
auto with_variable(const char* name, const char* value) {
    const auto set = [name](const char* text) {
        text != nullptr ? setenv(name, text, 1) : unsetenv(name);
    };
    const char* found = std::getenv(name);
    const auto old = found != nullptr ? std::optional<std::string>(found) : std::nullopt;
    set(value);
    return OnExit([set, old] { set(old ? old->c_str() : nullptr); });
}

TEST_F(Saves, DefaultToTheUsersDataFolder) {
    const auto folder_of = [&] { return SaveSlots(runtime, {.game = "Game"}).folder(); };
    const auto home = with_variable("HOME", "/home/me/");
#ifdef __APPLE__
    EXPECT_EQ(folder_of(), "/home/me/Library/Application Support/Game/saves");
#else
    const auto data = with_variable("XDG_DATA_HOME", "/data");
    EXPECT_EQ(folder_of(), "/data/Game/saves");
    const auto relative = with_variable("XDG_DATA_HOME", "data");
    EXPECT_EQ(folder_of(), "/home/me/.local/share/Game/saves");
#endif
    const auto homeless = with_variable("HOME", nullptr);
    EXPECT_TRUE(failed_with(folder_of(), ErrorCode::io, "HOME"));
}

#endif

TEST_F(Saves, KeepAnyGamesNameAsOneFolder) {
#ifndef _WIN32
    const auto home = with_variable("HOME", "/home/me");
#endif
    const auto folder_of = [&](std::string_view game) {
        return SaveSlots(runtime, {.game = game}).folder().value();
    };
    using testing::EndsWith;
    EXPECT_THAT(folder_of("Château Quest"), EndsWith("/Château Quest/saves"));
    EXPECT_THAT(folder_of(".."), EndsWith("/%2e%2e/saves"));
    EXPECT_THAT(folder_of("Up/Down: 2"), EndsWith("/Up%2fDown%3a 2/saves"));
    EXPECT_THAT(folder_of("Com1"), EndsWith("/%43om1/saves"));
}

TEST_F(Saves, PinARelativeFolderToTheWorkingFolder) {
    EXPECT_EQ(SaveSlots(runtime, {.folder = "./mine//"}).folder(),
              spelling_of(std::filesystem::current_path() / "mine"));
}

}  // namespace
}  // namespace hitchless::test
