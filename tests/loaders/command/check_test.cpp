#include <array>
#include <map>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "run_command.hpp"
#include "support/trace_file.hpp"

namespace hitchless::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Json = nlohmann::json;

/// One red pixel.
const std::string pixel = std::string("P6 1 1 255\n\xff") + '\0' + '\0';

std::map<std::string, Json> assets_in(const Ran& ran) {
    std::map<std::string, Json> by_path;
    const Json report = Json::parse(ran.output);
    for (const Json& asset : report.at("assets")) by_path[asset.at("path")] = asset;
    return by_path;
}

TEST(Check, GivesThePixelsOfPngSuite) {
    SKIP_WITHOUT_SHARED_FOLDER();
    const Ran ran = run_command({"check", shared_folder() / "pngsuite", "--json"});
    EXPECT_EQ(ran.status, 0);
    const auto assets = assets_in(ran);
    std::ifstream table(shared_folder() / "pngsuite/expected.tsv");
    std::string path;
    std::getline(table, path);
    int rows = 0;
    std::string crc32;
    for (int width = 0, height = 0; table >> path >> width >> height >> crc32; ++rows) {
        const Json expected{{"path", path},
                            {"kind", "image"},
                            {"width", width},
                            {"height", height},
                            {"crc32", crc32}};
        EXPECT_EQ(assets.at(path), expected);
    }
    EXPECT_EQ(rows, 161);
}

TEST(Check, PassesAllOrdinaryFiles) {
    SKIP_WITHOUT_SHARED_FOLDER();
    const Ran ran = run_command({"check", shared_folder() / "ordinary-files", "--json"});
    EXPECT_EQ(ran.status, 0) << ran.output;
    EXPECT_EQ(assets_in(ran).at("château 城.png").at("width"), 33);
}

TEST(Check, DescribesTexturesAndFailsDamagedOnesAndFonts) {
    const TemporaryFolder folder;
    std::string dds = std::string("DDS ").append(124 + 8, '\0').replace(84, 4, "DXT1");
    dds[12] = dds[16] = 4;
    folder.write("wall.DDS", dds);
    folder.write("cut.dds", dds.substr(0, 130));
    folder.write("cut.otf", "OTTO");
    const auto assets = assets_in(run_command({"check", "--json", folder.path()}));
    EXPECT_EQ(assets.at("wall.DDS").at("format"), "bc1");
    EXPECT_EQ(assets.at("wall.DDS").at("levels"), 1);
    EXPECT_THAT(assets.at("cut.dds").at("error"), HasSubstr("truncated"));
    EXPECT_THAT(assets.at("cut.otf").at("error"), HasSubstr("truncated"));
}

TEST(Check, ListsFailuresAndExitsNonZero) {
    const TemporaryFolder folder;
    folder.write("good.ppm", pixel);
    folder.write("art/damaged.png", "\x89PNG\r\n\x1a\n");
    const Ran text = run_command({"check", folder.path()});
    EXPECT_EQ(text.status, 1);
    EXPECT_THAT(text.output, HasSubstr("FAILED art/damaged.png: PNG: "));
    EXPECT_THAT(text.output, HasSubstr("2 assets, 1 failed"));
    EXPECT_THAT(text.output, HasSubstr("MB/s"));
    EXPECT_THAT(text.output, HasSubstr("tick: p50"));
    EXPECT_EQ(text.errors, "") << "no progress bar off a terminal";

    const Ran json = run_command({"check", "--json", folder.path() + "/"});
    EXPECT_EQ(json.status, 1);
    EXPECT_EQ(assets_in(json).at("art/damaged.png").size(), 2);
    EXPECT_THAT(assets_in(json).at("art/damaged.png").at("error"), HasSubstr("truncated"));
}

TEST(Check, TellsImagesByContentAndPassesOverLitter) {
    const TemporaryFolder folder;
    folder.write("no extension", pixel);
    folder.write("level.dat", "not an image");
    folder.write("art/._hero.png", "resource fork");
    folder.write(".git/objects/x.png", "");
    const auto assets = assets_in(run_command({"check", "--json", folder.path()}));
    EXPECT_EQ(assets.size(), 2);
    EXPECT_EQ(assets.at("no extension").at("kind"), "image");
    EXPECT_EQ(assets.at("level.dat").at("kind"), "bytes");
}

TEST(Check, TakesOneFileOrAnEmptyFolder) {
    const TemporaryFolder folder;
    EXPECT_EQ(run_command({"check", folder.path()}).status, 0);
    folder.write("damaged.png", "");
    const Ran ran = run_command({"check", "--json", folder.write("good.ppm", pixel)});
    EXPECT_EQ(ran.status, 0);
    EXPECT_EQ(assets_in(ran).size(), 1);
}

TEST(Check, PrintsOddNamesAsText) {
    const TemporaryFolder folder;
    folder.write("\x1b[2J\"\xff.png", "");
    EXPECT_THAT(run_command({"check", folder.path()}).output, HasSubstr("\\x1b[2J"));
    EXPECT_TRUE(
        assets_in(run_command({"check", "--json", folder.path()})).contains("\x1b[2J\"\uFFFD.png"));
}

TEST(Check, WritesATraceEvenIfAssetsFail) {
    const TemporaryFolder folder;
    folder.write("content/good.ppm", pixel);
    folder.write("content/\x1b\"\xff.png", "");
    const std::string path = folder.path("trace.json");
    // The second run replaces the first one's trace.
    for (int run = 0; run < 2; ++run) {
        const Ran ran = run_command({"check", folder.path("content"), "--json", "--trace", path});
        EXPECT_EQ(ran.status, 1);
        EXPECT_EQ(ran.errors, "");
        EXPECT_EQ(assets_in(ran).size(), 2);
    }
    const TraceFile trace(path);
    EXPECT_EQ(trace.named("tick").at(0).track, "main");
    std::map<std::string, std::string> outcomes;
    for (const TraceFile::Slice& load : trace.named("load")) outcomes[load.subject] = load.outcome;
    EXPECT_EQ(outcomes.size(), 2);
    EXPECT_EQ(outcomes["good.ppm"], "ok");
    EXPECT_EQ(outcomes["\x1b\"\\xff.png"], "corrupt");
    EXPECT_THAT(trace.named("decode"),
                testing::Contains(testing::Field(&TraceFile::Slice::flow_from, "read")));
    for (const TraceFile::Slice& slice : trace.slices) EXPECT_GE(slice.end, 0) << slice.name;
}

TEST(Check, RefusesATraceThatWouldReplaceSomethingElseOrCannotBeWritten) {
    const TemporaryFolder folder;
    const std::string level = folder.write("level.json", "{}");
    const std::string pipe = folder.path("pipe");
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    for (const std::string& path : {level, pipe, folder.path(), folder.path("no/trace.json")}) {
        const Ran ran = run_command({"check", level, "--trace", path});
        EXPECT_EQ(ran.status, 1);
        EXPECT_THAT(ran.errors, HasSubstr(path));
        EXPECT_EQ(ran.output, "");
    }
    EXPECT_EQ(contents_of(level), "{}");
    EXPECT_EQ(run_command({"check", level, "--trace", ""}).status, 2);
}

TEST(Check, DrawsAProgressBarOnATerminal) {
    const TemporaryFolder folder;
    folder.write("good.ppm", pixel);
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0) GTEST_SKIP() << "this system has no pseudo-terminals";
    ASSERT_EQ(unlockpt(terminal), 0);
    EXPECT_THAT(run_command({"check", folder.path()}, ptsname(terminal)).output,
                Not(HasSubstr("[")));
    std::array<char, 256> drawn{};
    EXPECT_GT(read(terminal, drawn.data(), drawn.size() - 1), 0);
    close(terminal);
    EXPECT_THAT(drawn.data(), testing::ContainsRegex("\\[[#.]{40}\\] [01]/1"));
}

TEST(Check, ExplainsAMissingPathOrAWrongCommandLine) {
    const TemporaryFolder folder;
    const Ran missing = run_command({"check", folder.path("absent")});
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.errors, HasSubstr(folder.path("absent")));
    EXPECT_THAT(run_command({"check", ""}).errors, HasSubstr("cannot mount"));
    EXPECT_EQ(run_command({"check"}).status, 2);
    EXPECT_EQ(run_command({"--help"}).status, 0);
}

TEST(Check, TakesNoDamagedArchiveForAnAssetAndNoTextForAnArchive) {
    const TemporaryFolder folder;
    EXPECT_EQ(run_command({"check", folder.write("MOD.ZIP", "junk")}).status, 1);
    EXPECT_EQ(run_command({"check", folder.write("a.txt", "PKG list")}).status, 0);
}

}  // namespace
}  // namespace hitchless::test
