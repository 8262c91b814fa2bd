#include "saves_world.hpp"

namespace hitchless::test {
namespace {

namespace fs = std::filesystem;

std::span<const std::byte> bytes(std::string_view text) {
    return std::as_bytes(std::span(text));
}

class AtomicFiles : public Disk, public testing::Test {
public:
    std::string target = folder.write("target", "old");
    AtomicFile file = AtomicFile::create(target, files).value();
};

TEST_F(AtomicFiles, ReplaceTheirTargetOnlyWhenCommitted) {
    ASSERT_TRUE(file.append(bytes("???")) && file.append(bytes(" file")));
    ASSERT_TRUE(succeeded(file.overwrite(0, bytes("new"))));
    EXPECT_EQ(file.size(), 8U);
    EXPECT_EQ(contents_of(target), "old");
    ASSERT_TRUE(succeeded(file.commit()));
    EXPECT_EQ(contents_of(target), "new file");
    EXPECT_THAT(names_in(folder.path()), ElementsAre("target"));
    EXPECT_TRUE(failed_with(file.append(bytes("x")), ErrorCode::invalid_argument, "committed"));
}

TEST_F(AtomicFiles, LeaveNothingWhenDropped) {
    ASSERT_TRUE(succeeded(AtomicFile(std::move(file)).append(bytes("new"))));
    EXPECT_THAT(names_in(folder.path()), ElementsAre("target"));
    EXPECT_EQ(contents_of(target), "old");
}

TEST_F(AtomicFiles, CannotBeCommittedAfterAFailedWrite) {
    const auto working = files.before;
    files.before = [](const Step&) { return fail(ErrorCode::io, "disk full"); };
    EXPECT_FALSE(file.append(bytes("new")));
    files.before = working;
    EXPECT_TRUE(failed_with(file.commit(), ErrorCode::io, target, "disk full"));
    EXPECT_EQ(contents_of(target), "old");
}

TEST_F(AtomicFiles, KeepTheTargetsPermissions) {
    const fs::perms usual = fs::status(target).permissions();
    fs::permissions(target, fs::perms::owner_read);
    const fs::perms strict = fs::status(target).permissions();
    ASSERT_NE(strict, usual);
    ASSERT_TRUE(succeeded(AtomicFile::create(target)->commit()));
    EXPECT_EQ(contents_of(target), "");
    EXPECT_EQ(fs::status(target).permissions(), strict);
    EXPECT_TRUE(succeeded(files.remove(target)));
}

TEST_F(AtomicFiles, RefuseWhatTheyCannotDo) {
    EXPECT_TRUE(failed_with(AtomicFile::create(folder.path()), ErrorCode::io, "regular file"));
    EXPECT_TRUE(failed_with(AtomicFile::create(folder.path("no/x")), ErrorCode::not_found, "no/x"));
    EXPECT_TRUE(failed_with(AtomicFile::create(target + '\0'), ErrorCode::invalid_argument, "NUL"));
    EXPECT_TRUE(failed_with(file.overwrite(0, bytes("x")), ErrorCode::invalid_argument, "past"));
}

TEST_F(AtomicFiles, AreSweptUpOnlyOnceAbandoned) {
    folder.write(".hitchless-1.tmp", "left by a killed process");
    folder.write("other.tmp", "");
    files.before = [&](const Step&) {
        AtomicFile::remove_abandoned(folder.path());
        return Result<>();
    };
    EXPECT_TRUE(succeeded(file.commit()));
    EXPECT_THAT(names_in(folder.path()), ElementsAre("other.tmp", "target"));
}

}  // namespace
}  // namespace hitchless::test
