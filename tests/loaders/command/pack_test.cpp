#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "loaders/pack/archives.hpp"
#include "run_command.hpp"

namespace hitchless::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Json = nlohmann::json;

class PackCommand : public testing::Test {
public:
    Json first_listed_with(std::vector<std::string> options) const {
        options.insert(options.begin(), {"pack", disk.path("content"), output});
        EXPECT_EQ(run_command(options).status, 0);
        return Json::parse(run_command({"list", output, "--json"}).output).at("files").at(0);
    }

    TemporaryFolder disk;
    std::string image = disk.write("content/a.ppm", ppm_of(200, 100));
    std::string output = disk.path("game.pack");
};

TEST_F(PackCommand, TakesACodecAndCooksUnlessToldNotTo) {
    const Json lz4 = first_listed_with({});
    EXPECT_EQ(lz4.at("path"), "a.ppm");
    EXPECT_EQ(lz4.at("size"), std::filesystem::file_size(image));
    EXPECT_EQ(lz4.at("cooked"), Json({{"width", 200}, {"height", 100}}));
    EXPECT_EQ(first_listed_with({"--codec", "lz4"}), lz4);
    EXPECT_LT(first_listed_with({"--codec", "zstd"}).at("stored_size"), lz4.at("stored_size"));
    EXPECT_FALSE(first_listed_with({"--no-cook"}).contains("cooked"));
    EXPECT_EQ(run_command({"pack", disk.path("content"), output, "--codec", "rar"}).status, 2);
}

TEST_F(PackCommand, MakesAPackThatChecksLikeItsFolder) {
    disk.write("content/bad.png", "not one");
    const Ran packed = run_command({"pack", disk.path("content"), output});
    EXPECT_EQ(packed.status, 0);
    EXPECT_THAT(packed.errors, HasSubstr("bad.png: not a PNG"));
    const auto assets_of = [](const std::string& path) {
        return Json::parse(run_command({"check", path, "--json"}).output).at("assets");
    };
    EXPECT_EQ(assets_of(output).size(), 2U);
    EXPECT_EQ(assets_of(output), assets_of(disk.path("content")));
}

TEST_F(PackCommand, PrintsNamesAsText) {
    disk.write("content/\x1b[2J\n.png", "not one");
    const Ran packed = run_command({"pack", disk.path("content"), output});
    for (const std::string& shown : {packed.errors, run_command({"list", output}).output}) {
        EXPECT_THAT(shown, HasSubstr("\\x1b[2J\\x0a.png"));
        EXPECT_THAT(shown, Not(HasSubstr("\x1b")));
    }
}

TEST_F(PackCommand, FailsWithThePathAndTheCause) {
    const Ran packed = run_command({"pack", disk.path("absent"), output});
    EXPECT_EQ(packed.status, 1);
    EXPECT_THAT(packed.errors, HasSubstr("absent: there is no such folder"));
    const Ran listed = run_command({"list", image});
    EXPECT_EQ(listed.status, 1);
    EXPECT_THAT(listed.errors, HasSubstr("a.ppm: it is not a folder, a zip or a pack"));
}

TEST_F(PackCommand, DoesNotReplaceAFileThatIsNotAPack) {
    const std::string notes = disk.write("notes.txt", "a day's work");
    EXPECT_EQ(run_command({"pack", disk.path("content"), notes}).status, 1);
    EXPECT_EQ(contents_of(notes), "a day's work");
}

}  // namespace
}  // namespace hitchless::test
