#include <atomic>
#include <thread>

#include <asio/io_context.hpp>

#include "platform/claimed_file.hpp"
#include "platform/doorbell.hpp"
#include "platform/file_system.hpp"
#include "platform/paths.hpp"
#include "platform/per_thread.hpp"
#include "platform/threads.hpp"
#include "support/folders.hpp"
#include "support/world.hpp"

namespace hitchless::test {
namespace {

TEST(Doorbells, AreHeardIfRungBeforeAnyoneListensHoweverOften) {
    const platform::Doorbell doorbell;
    for (int ring = 0; ring < 10'000; ++ring) doorbell.ring();
    asio::io_context context;
    int heard = 0;
    const platform::Doorbell::Listener listener(doorbell, context, [&] { ++heard; });
    while (heard == 0) context.run_one();
    context.poll();
    EXPECT_LT(heard, 1000) << "rings that come together are heard together";

    const int before = heard;
    context.poll();
    EXPECT_EQ(heard, before);
    doorbell.ring();
    while (heard == before) context.run_one();
}

TEST(Semaphores, CountPostsAndTimeOutWithoutOne) {
    platform::Semaphore semaphore;
    for (int post = 0; post < 3; ++post) semaphore.post();
    EXPECT_TRUE(semaphore.wait_for(0s));
    EXPECT_TRUE(semaphore.wait_for(1ns));
    semaphore.wait();
    EXPECT_FALSE(semaphore.wait_for(0s));
    EXPECT_FALSE(semaphore.wait_for(100us));
    std::thread poster([&] { semaphore.post(); });
    EXPECT_TRUE(semaphore.wait_for(Duration::max()));
    poster.join();
}

TEST(PerThread, GivesEachThreadItsOwnAndDestroysItIntact) {
    using Own = platform::PerThread<std::shared_ptr<int>>;
    const auto token = std::make_shared<int>();
    std::thread([&] {
        Own::get() = token;
        EXPECT_EQ(Own::get(), token);
    }).join();
    EXPECT_EQ(token.use_count(), 1);
    EXPECT_EQ(Own::get(), nullptr);
}

class NativeFiles : public testing::Test {
public:
    static std::string read_at(const platform::ReadableFile& file, std::uint64_t offset,
                               std::size_t size) {
        std::string text(size, 0);
        const Result<> read = file.read(offset, std::as_writable_bytes(std::span(text)));
        return read ? text : read.error().message();
    }

    TemporaryFolder folder;
    platform::FileSystem& files = platform::native_file_system();
};

TEST_F(NativeFiles, AreReadAtAnyPlaceByManyThreadsAtOnce) {
    std::string contents;
    for (int number = 0; number < 5000; ++number) contents += std::to_string(number);
    const platform::ReadableFile file = files.open(folder.write("numbers", contents)).value();
    std::atomic<int> wrong{0};
    std::vector<std::thread> readers(4);
    for (std::size_t first = 0; std::thread & reader : readers) {
        reader = std::thread([&, first = first++] {
            for (std::size_t at = first; at + 100 < contents.size(); at += 101) {
                if (read_at(file, at, 100) != contents.substr(at, 100)) ++wrong;
            }
        });
    }
    for (std::thread& reader : readers) reader.join();
    EXPECT_EQ(wrong, 0);
    EXPECT_THAT(read_at(file, contents.size() - 1, 2), HasSubstr("shrank"));
    EXPECT_THAT(read_at(file, std::uint64_t{1} << 32, 2), HasSubstr("shrank"));
}

TEST_F(NativeFiles, MayBeWrittenRenamedAndRemovedWhileTheyAreRead) {
    const platform::ReadableFile file = files.open(folder.write("a", "old")).value();
    folder.write("a", "new");
    EXPECT_TRUE(succeeded(files.rename(folder.path("a"), folder.path("b"))));
    EXPECT_TRUE(succeeded(files.remove(folder.path("b"))));
    EXPECT_EQ(read_at(file, 0, 3), "new");
}

TEST_F(NativeFiles, HaveOneClaimantWhoMayStillReadAndRenameThem) {
    const std::string path = folder.write("part", "0123456789");
    auto claimed = platform::ClaimedFile::try_open(path).value();
    ASSERT_NE(claimed, nullptr);
    EXPECT_EQ(platform::ClaimedFile::try_open(path).value(), nullptr);
    ASSERT_TRUE(claimed->truncate(4) && claimed->write(3, std::as_bytes(std::span("abc", 3))));
    EXPECT_TRUE(succeeded(claimed->sync()));
    EXPECT_EQ(read_file_blocking(path).value().text(), "012abc");
    EXPECT_TRUE(succeeded(files.rename(path, folder.path("whole"))));
    claimed.reset();
    EXPECT_NE(platform::ClaimedFile::try_open(folder.path("whole")).value(), nullptr);
    EXPECT_TRUE(failed_with(platform::ClaimedFile::try_open(folder.path()), ErrorCode::io));
}

TEST_F(NativeFiles, LockAFolderWhateverItIsCalledAndNoOther) {
    ASSERT_TRUE(succeeded(files.make_folders(folder.path("a/b"))));
    auto lock = files.try_lock(folder.path("a")).value();
    ASSERT_NE(lock, nullptr);
    EXPECT_EQ(files.try_lock(folder.path("a/b/../")).value(), nullptr);
    EXPECT_NE(files.try_lock(folder.path("a/b")).value(), nullptr);
    lock.reset();
    EXPECT_NE(files.try_lock(folder.path("a")).value(), nullptr);
}

TEST_F(NativeFiles, AreRespelledIfTheyOpenByAnotherName) {
    folder.write("Art/Été.png", "");
    EXPECT_EQ(platform::respelled(folder.path(), "Art/Été.png"), std::nullopt);
    EXPECT_EQ(platform::respelled(folder.path(), "Art/*.png"), std::nullopt);
    for (const char* other : {"art/Été.png", "Art/été.PNG", "Art/Été.png."}) {
        const bool opens = files.open(folder.path(other)).has_value();
        EXPECT_EQ(platform::respelled(folder.path(), other).value_or(other),
                  opens ? "Art/Été.png" : other);
    }
}

}  // namespace
}  // namespace hitchless::test
