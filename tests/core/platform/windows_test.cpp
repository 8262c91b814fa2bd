#include <bit>
#include <optional>

#include <hitchless/core/atomic_file.hpp>

#include "platform/file_system.hpp"
#include "platform/pages.hpp"
#include "platform/paths.hpp"
#include "platform/win32_folder_notices.hpp"
#include "platform/win32_names.hpp"
#include "support/folders.hpp"
#include "support/world.hpp"

namespace hitchless::test {
namespace {

using platform::absolute_path;
using platform::system_path;

TEST(WindowsPaths, HaveOneSpelling) {
    EXPECT_EQ(absolute_path(R"(c:\a\.\b\\..\城\)"), "C:/a/城");
    EXPECT_EQ(absolute_path("c:/"), "C:/");
    EXPECT_EQ(absolute_path(R"(\\?\C:\a)"), "C:/a");
    EXPECT_EQ(absolute_path(R"(\\server\share\)"), "//server/share");
    EXPECT_EQ(absolute_path(R"(\\?\UNC\server\share\a)"), "//server/share/a");
    EXPECT_TRUE(failed_with(absolute_path("C:/caf\xe9"), ErrorCode::invalid_argument, "UTF-8"));
}

TEST(WindowsPaths, EndAtADriveOrAShare) {
    using platform::parent_of;
    EXPECT_EQ(parent_of("C:/a/b"), "C:/a");
    EXPECT_EQ(parent_of("C:/a"), "C:/");
    EXPECT_EQ(parent_of("C:/"), "");
    EXPECT_EQ(parent_of("//server/share/a"), "//server/share");
    EXPECT_EQ(parent_of("//server/share"), "");
}

TEST(WindowsPaths, ReachTheSystemInTheFormThatHasNoLimit) {
    EXPECT_EQ(system_path("C://a/🏰"), L"\\\\?\\C:\\a\\\U0001F3F0");
    EXPECT_EQ(system_path("C:/"), LR"(\\?\C:\)");
    EXPECT_EQ(system_path("//server/share"), LR"(\\?\UNC\server\share\)");
    EXPECT_EQ(system_path("//server/share/a"), LR"(\\?\UNC\server\share\a)");
    EXPECT_EQ(system_path("//?/Volume{1}/a"), LR"(\\?\Volume{1}\a)");
}

class WindowsFiles : public World {
public:
    /// As a virus scanner opens it.
    platform::Handle hold(const std::string& path, DWORD sharing = FILE_SHARE_READ) {
        return platform::open_existing(system_path(path).value(), GENERIC_READ, 0, sharing);
    }

    TemporaryFolder folder;
    platform::FileSystem& files = platform::native_file_system();
};

TEST_F(WindowsFiles, AreNeverDevices) {
    for (const char* name : {"CON", "nul", R"(\\.\pipe\hitchless-test)", R"(\\?\NUL)"}) {
        EXPECT_TRUE(failed_with(read_file_blocking(name), ErrorCode::not_found, "device")) << name;
        EXPECT_TRUE(failed_with(AtomicFile::create(name), ErrorCode::not_found, "device")) << name;
    }
}

TEST_F(WindowsFiles, MayLieDeeperThan260Characters) {
    std::string deep = folder.path();
    for (int level = 0; level < 4; ++level) deep += "\\城" + std::string(100, 'x');
    const SaveSlots saves(runtime, {.folder = deep});
    ASSERT_TRUE(succeeded(finish(saves.write("a", "one"))));
    EXPECT_EQ(finish(saves.read("a")).value().data.text(), "one");
    EXPECT_EQ(finish(saves.list()).value().size(), 1U);
    EXPECT_TRUE(succeeded(finish(saves.remove("a"))));
    // The standard library cannot be trusted to reach them.
    for (; deep != folder.path(); deep.erase(deep.rfind('\\'))) {
        ASSERT_TRUE(RemoveDirectoryW(system_path(deep)->c_str()));
    }
}

TEST_F(WindowsFiles, OnADriveThatIsNotThereAreNotMerelyMissing) {
    char drive = 'Y';
    while ((GetLogicalDrives() >> (drive - 'A') & 1) != 0) --drive;
    const SaveSlots saves(runtime, {.folder = drive + std::string(":/saves")});
    EXPECT_TRUE(failed_with(finish(saves.read("a")), ErrorCode::io));
    EXPECT_TRUE(failed_with(finish(saves.write("a", "one")), ErrorCode::io));
}

TEST_F(WindowsFiles, AreTriedAgainUntilAScannerLetsGo) {
    const std::wstring from = system_path(folder.write("from", "new")).value();
    const std::wstring to = system_path(folder.write("to", "old")).value();
    platform::Handle scanner = hold(folder.path("to"));
    int attempts = 0;
    const DWORD error = platform::patiently(platform::Denial::may_pass, [&] {
        if (++attempts == 3) scanner.reset();
        return platform::replace_file(from, to);
    });
    EXPECT_EQ(error, DWORD{ERROR_SUCCESS});
    EXPECT_EQ(attempts, 3);
    EXPECT_EQ(contents_of(folder.path("to")), "new");
}

TEST_F(WindowsFiles, ThatAreHeldForGoodGiveAnErrorAndStayWhole) {
    const std::string target = folder.write("target", "old");
    const platform::Handle holder = hold(target);
    EXPECT_TRUE(failed_with(AtomicFile::create(target)->commit(), ErrorCode::io, target));
    EXPECT_EQ(contents_of(target), "old");
    EXPECT_THAT(files.names_in(folder.path()).value(), ElementsAre("target"));
}

TEST_F(WindowsFiles, AreFreeForOthersOnceCommitted) {
    AtomicFile file = AtomicFile::create(folder.path("target")).value();
    ASSERT_TRUE(succeeded(file.commit()));
    EXPECT_NE(hold(folder.path("target"), 0), nullptr);
}

TEST_F(WindowsFiles, GiveNoticeOfMoreChangesThanTheBufferHolds) {
    asio::io_context context;
    platform::FolderNotices notices(context);
    ASSERT_TRUE(succeeded(notices.start(system_path(folder.path()).value(),
                                        platform::FolderNotices::Reach::whole_tree)));
    for (int file = 0; file < 400; ++file) {
        folder.write(std::to_string(file) + std::string(150, 'x'), "");
    }
    const auto next_batch = [&] {
        std::optional<platform::FolderNotices::Batch> batch;
        notices.when_ready([&] { batch = notices.take(); });
        while (!batch) context.run_one();
        return *batch;
    };
    for (bool overflowed = false; !overflowed;) {
        const platform::FolderNotices::Batch batch = next_batch();
        ASSERT_FALSE(batch.ended);
        overflowed = batch.overflowed;
    }
    folder.write("after", "");
    for (bool seen = false; !seen;) {
        for (const auto& notice : next_batch().notices) seen = seen || notice.path == "after";
    }
}

DWORD state_of_page(const void* address) {
    MEMORY_BASIC_INFORMATION region{};
    VirtualQuery(address, &region, sizeof region);
    return region.State;
}

TEST(WindowsPages, GoBackInPiecesAndFreeTheirAddressesWithTheLast) {
    const std::size_t page = platform::page_size();
    const std::span<std::byte> pages = platform::map_pages(3 * page);
    platform::unmap_pages(pages.subspan(page, page));
    platform::unmap_pages(pages.first(page));
    EXPECT_EQ(state_of_page(&pages[page]), DWORD{MEM_RESERVE});
    EXPECT_EQ(state_of_page(&pages[2 * page]), DWORD{MEM_COMMIT});
    platform::unmap_pages(pages.last(page));
    EXPECT_EQ(state_of_page(pages.data()), DWORD{MEM_FREE});
}

using WindowsWorkers = World;

TEST_F(WindowsWorkers, HaveANameForDebuggers) {
    using GetDescription = HRESULT(WINAPI*)(HANDLE, PWSTR*);
    const auto get = std::bit_cast<GetDescription>(
        GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "GetThreadDescription"));
    const auto own_name = [get] {
        wchar_t* name = nullptr;
        get(GetCurrentThread(), &name);
        const OnExit release([&] { LocalFree(name); });
        return platform::to_utf8(name);
    };
    EXPECT_THAT(finish(runtime.run(own_name)).value(), testing::StartsWith("hitchless work"));
}

}  // namespace
}  // namespace hitchless::test
