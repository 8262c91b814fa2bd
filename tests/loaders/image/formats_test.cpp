#include <stb_image.h>

#include "decoding.hpp"
#include "support/folders.hpp"
#include "writers.hpp"

namespace hitchless::test {
namespace {

TEST(ImageFormats, EachVariantHasTheRightPixels) {
    for (const Sample& sample : samples()) {
        EXPECT_TRUE(decodes_to(sample.file, sample.pixels)) << sample.name;
        EXPECT_TRUE(decodes_to(sample.file + "trailing", sample.pixels)) << sample.name;
    }
}

TEST(ImageFormats, OrdinaryFilesHaveTheRightColours) {
    SKIP_WITHOUT_SHARED_FOLDER();
    const std::string orange = repeated(bytes({200, 100, 50, 255}), std::size_t{33} * 17);
    int checked = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(shared_folder() / "ordinary-files")) {
        if (!has_image_extension(entry.path().extension().string())) continue;
        EXPECT_TRUE(decodes_to(contents_of(entry.path()), orange, 3)) << entry.path();
        ++checked;
    }
    EXPECT_GE(checked, 7);
}

TEST(ImageFormats, AGifNeedNeverClearItsTable) {
    const std::string file = gif_file({100, 100}, std::vector<unsigned>(10'000, 1));
    EXPECT_TRUE(decodes_to(file, repeated(bytes({0, 255, 0, 255}), 10'000)));
}

TEST(ImageFormats, TextIsNotAnImage) {
    std::string utf16;
    for (const char c : "{\n        \"name\": 1\n}") utf16 += {c, 0};
    const std::string texts[] = {"Some notes about the art, long enough for a header.\n",
                                 "BMW models, by year of first sale\n", "P5 is the fifth level\n",
                                 utf16, std::string(100, 0)};
    for (const std::string& text : texts) {
        EXPECT_TRUE(failed_with(decode(text), ErrorCode::unsupported, "not a PNG")) << text;
    }
    EXPECT_TRUE(failed_with(decode(""), ErrorCode::corrupt, "empty"));
}

TEST(ImageFormats, TheSettingsOfAGamesOwnStbHaveNoEffect) {
    const Sample sample = samples().front();
    stbi_set_flip_vertically_on_load(1);
    EXPECT_TRUE(decodes_to(sample.file, sample.pixels));
    stbi_set_flip_vertically_on_load(0);
}

TEST(ImageFormats, FaultsInWholeFilesAreNamed) {
    const std::pair<std::string, const char*> faults[] = {
        {bmp_file({.height = 1, .bits = 8}, "bgr0", bytes({0, 1})), "outside the palette"},
        {bmp_file({.bits = 8, .compression = 1}, "bgr0", bytes({99, 0, 0, 1})), "a run leaves"},
        {bmp_file({.bits = 16, .compression = 3}, "red.gre.blu.", "8 bytes."), "mask"},
        {tga_file({.type = 1, .bits = 8}, "bgr", bytes({0, 0, 0, 1})), "outside the palette"},
        {tga_file({.type = 10}, "", bytes({0x84, 1, 2, 3})), "a run leaves"},
        {gif_file({}, {4, 0, 1, 5}), "before the last row"},
        {gif_file({}, {4, 0, 7, 5}), "damaged"},
        {gif_file({2, 1, 2}, {4, 0, 1, 2, 3, 5}), "leaves the image"},
        {psd_file({.channels = 1, .compressed = true}, bytes({0, 2, 0, 9})), "damaged"},
        {"P5 1 1 15\n\x10", "maximum"},
        {"#?RGBE\n\n-Y 1 +X 8\n" + bytes({2, 2, 0, 8, 0, 0, 0, 0}), "damaged"},
    };
    for (const auto& [file, cause] : faults) {
        EXPECT_TRUE(failed_with(decode(file), ErrorCode::corrupt, cause)) << cause;
    }
}

}  // namespace
}  // namespace hitchless::test
