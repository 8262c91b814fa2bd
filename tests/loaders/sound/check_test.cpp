#include <gmock/gmock.h>

#include "loaders/command/run_command.hpp"
#include "writers.hpp"

namespace hitchless::test {
namespace {

/// What `hitchless check --json` says of one file, without spaces.
std::string checked(std::string_view name, std::string_view contents) {
    const TemporaryFolder folder;
    std::string report = run_command({"check", "--json", folder.write(name, contents)}).output;
    std::erase_if(report, [](char letter) { return letter == ' ' || letter == '\n'; });
    return report;
}

using testing::HasSubstr;

TEST(CheckKinds, ASoundIsDescribedWhateverItsName) {
    for (const char* name : {"jump.WAV", "jump.ogg", "jump.dat"}) {
        EXPECT_THAT(checked(name, fixture("ima-adpcm.wav")),
                    HasSubstr(R"("kind":"sound","channels":2,"sample_rate":8000,"frames":700)"));
    }
    EXPECT_THAT(checked("jump.wav", "RIFF"), HasSubstr("truncated"));
}

TEST(CheckKinds, JsonAndTextAreToldByExtension) {
    EXPECT_THAT(checked("a.JSON", "[]"), HasSubstr(R"("kind":"json")"));
    EXPECT_THAT(checked("a.json", "["), HasSubstr("line1,column2"));
    EXPECT_THAT(checked("a.txt", "["), HasSubstr(R"("kind":"text")"));
    EXPECT_THAT(checked("a.txt", "caf\xE9"), HasSubstr("line1,column4"));
    EXPECT_THAT(checked("a.dat", "caf\xE9"), HasSubstr(R"("kind":"bytes")"));
}

}  // namespace
}  // namespace hitchless::test
