#include <gmock/gmock.h>

#include <hitchless/loaders/pack.hpp>

#include "archives.hpp"
#include "pack/piece.hpp"
#include "support/folders.hpp"

namespace hitchless::test {
namespace {

namespace fs = std::filesystem;
using detail::pack::chunk_size;
using detail::pack::piece_size;
using testing::ElementsAre;
using testing::StartsWith;

class WritePack : public testing::Test {
public:
    Result<PackReport> pack(const PackOptions& options = {}) const {
        return write_pack(content.path(), output, options);
    }

    std::string packed_bytes(const PackOptions& options = {}) const {
        EXPECT_TRUE(succeeded(pack(options)));
        return contents_of(output);
    }

    /// Checks that a failed pack left the old output and nothing else.
    void expect_old_output() const {
        EXPECT_EQ(contents_of(output), "old");
        EXPECT_EQ(list_contents(outside.path())->size(), 1U);
    }

    TemporaryFolder content;
    TemporaryFolder outside;
    std::string output = outside.write("game.pack", "old");
};

TEST_F(WritePack, KeepsFilesThatEndAtOrNearTheEdgeOfAChunkOrPiece) {
    // Chunks that compress, and chunks that do not, in turn.
    const std::string data = repeated(noise(chunk_size) + std::string(chunk_size, 'z'), 17);
    const std::size_t sizes[] = {1,          chunk_size - 1, chunk_size,    chunk_size + 1,
                                 piece_size, piece_size + 1, 2 * piece_size};
    for (const std::size_t size : sizes) content.write(std::to_string(size), data.substr(0, size));
    ASSERT_TRUE(succeeded(pack()));
    const auto source = opened(output);
    for (const std::size_t size : sizes) {
        EXPECT_TRUE(text_at(*source, std::to_string(size)) == data.substr(0, size)) << size;
    }
}

TEST_F(WritePack, GivesTheSameBytesForAnyWorkersOrderAndTimes) {
    const auto write = [&](unsigned number) {
        content.write(std::to_string(number) + ".ppm",
                      ppm_of(200, std::size_t{number} * 9, noise(3, number)));
    };
    for (const PackCodec codec : {PackCodec::lz4, PackCodec::zstd}) {
        for (unsigned number = 1; number <= 40; ++number) write(number);
        const std::string first = packed_bytes({.codec = codec, .workers = 1});
        fs::remove_all(content.path());
        for (unsigned number = 40; number >= 1; --number) write(number);
        fs::last_write_time(content.path("7.ppm"),
                            fs::file_time_type::clock::now() - std::chrono::hours(9));
        EXPECT_TRUE(packed_bytes({.codec = codec, .workers = 7}) == first);
    }
}

TEST_F(WritePack, StoresRawWhatDoesNotCompress) {
    content.write("noise", noise(5000));
    content.write("words", repeated("words", 1000));
    for (const PackCodec codec : {PackCodec::lz4, PackCodec::zstd}) {
        ASSERT_TRUE(succeeded(pack({codec})));
        const std::vector<ListedFile> files = *list_contents(output);
        EXPECT_EQ(files.at(0).stored_size, 5000U);
        EXPECT_LT(files.at(1).stored_size, 100U);
    }
}

TEST_F(WritePack, CooksOnlyImagesByNameThatDecodeAndReportsTheRest) {
    content.write("good.PPM", ppm_of(3, 2));
    content.write("heights.dat", ppm_of(3, 2));
    content.write("bad.png", "not one");
    const Result<PackReport> report = pack();
    ASSERT_TRUE(succeeded(report));
    EXPECT_EQ(report->files, 3U);
    EXPECT_EQ(report->cooked, 1U);
    EXPECT_EQ(report->pack_bytes, fs::file_size(output));
    ASSERT_EQ(report->not_cooked.size(), 1U);
    EXPECT_THAT(report->not_cooked[0].message(), StartsWith("bad.png: not a PNG"));

    const auto source = opened(output);
    EXPECT_EQ(read(*source, "good.PPM")->cooked.value().height, 2);
    EXPECT_EQ(text_at(*source, "good.PPM"), repeated("rgb\xFF", 6));
    EXPECT_EQ(text_at(*source, "heights.dat"), ppm_of(3, 2));
    EXPECT_EQ(text_at(*source, "bad.png"), "not one");

    ASSERT_TRUE(succeeded(pack({.cook = false})));
    EXPECT_EQ(text_at(*opened(output), "good.PPM"), ppm_of(3, 2));
}

TEST_F(WritePack, FailsRatherThanLeaveAnImageUncookedForWantOfMemory) {
    struct Scarce final : BufferAllocator {
        Result<Buffer> allocate(std::size_t size) override {
            return size < 400 ? heap_allocator().allocate(size) : fail(ErrorCode::too_large);
        }
    } scarce;
    const std::string file = content.write("a.ppm", ppm_of(10, 10));
    EXPECT_TRUE(failed_with(
        detail::pack::make_piece({.location = file, .path = "a.ppm", .cook = true}, scarce),
        ErrorCode::too_large, file));
}

TEST_F(WritePack, NeverPacksItsOwnOutput) {
    content.write("a/game.pack", "another file of that name");
    output = content.path("a/../game.pack");
    const std::string first = packed_bytes();
    content.write(".hitchless-1.tmp", "left by a packer that was killed");
    fs::create_symlink("game.pack", content.path("latest"));
    EXPECT_TRUE(packed_bytes() == first);
    EXPECT_THAT(*opened(output)->list(), ElementsAre("a/game.pack"));
}

TEST_F(WritePack, LeavesTheOldOutputIfAFileCannotBeRead) {
    content.write("a", "fine");
    fs::create_symlink("nowhere", content.path("broken"));
    EXPECT_TRUE(failed_with(pack(), ErrorCode::not_found, content.path("broken")));
    expect_old_output();
}

TEST_F(WritePack, RefusesANameThatNoLoadCouldAskFor) {
    content.write("art\\hero", "");
    EXPECT_TRUE(failed_with(pack(), ErrorCode::invalid_argument, "art\\hero", "rename"));
    expect_old_output();
}

TEST_F(WritePack, RefusesSwappedOrMissingPaths) {
    EXPECT_TRUE(failed_with(write_pack(output, content.path()), ErrorCode::not_found, output));
    EXPECT_TRUE(
        failed_with(write_pack(content.path(), outside.path()), ErrorCode::invalid_argument));
    EXPECT_TRUE(failed_with(write_pack(content.path(), outside.path("no/a.pack")),
                            ErrorCode::not_found, "no/a.pack"));
    expect_old_output();
}

TEST_F(WritePack, ShowsProgressWhileTheOldOutputStands) {
    content.write("a", "12");
    content.write("b", "345");
    std::vector<std::uint64_t> done;
    ASSERT_TRUE(succeeded(pack({.progress = [&](const PackProgress& progress) {
        EXPECT_EQ(progress.files, 2U);
        EXPECT_EQ(progress.bytes, 5U);
        EXPECT_EQ(progress.files_done, done.size());
        EXPECT_EQ(contents_of(output), "old");
        done.push_back(progress.bytes_done);
    }})));
    EXPECT_THAT(done, ElementsAre(0U, 2U, 5U));
}

TEST_F(WritePack, DoesNotDisturbAMountOfTheOldPack) {
    content.write("a", "first");
    ASSERT_TRUE(succeeded(pack()));
    const auto mounted = opened(output);
    content.write("a", "later");
    ASSERT_TRUE(succeeded(pack()));
    EXPECT_EQ(text_at(*mounted, "a"), "first");
    EXPECT_EQ(text_at(*opened(output), "a"), "later");
}

TEST_F(WritePack, RefusesANameThatIsNotUtf8AndAnOutputThatNamesAFolder) {
    EXPECT_TRUE(failed_with(write_pack(content.path(), outside.path("new") + '/'),
                            ErrorCode::invalid_argument, "folder"));
    content.write("caf\xE9", "");
    EXPECT_TRUE(failed_with(pack(), ErrorCode::invalid_argument, "UTF-8"));
    expect_old_output();
}

}  // namespace
}  // namespace hitchless::test
