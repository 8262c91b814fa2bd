#include <random>

#include "loaders/font/fonts.hpp"

namespace hitchless::test {
namespace {

class FontDamage : public testing::Test {
public:
    void SetUp() override { SKIP_WITHOUT_FONTS(); }

    /// Everything that a game can see of a small bake, or nothing if that fails.
    static std::string outcome(std::string_view file, bool verify_checksums = true) {
        const std::string text = "AVToy.,é";
        const Result<Font> font =
            bake(file,
                 {.sizes = {14}, .ranges = {}, .text = text, .verify_checksums = verify_checksums});
        if (!font) return {};
        const TextLayout layout = font->at(14).lay_out(text);
        std::string seen = std::to_string(layout.width) + " " + std::to_string(layout.height);
        for (const auto& [glyph, x, y] : layout.glyphs) {
            seen += std::to_string(x) + std::to_string(y) + coverage_of(*font, glyph);
        }
        return seen;
    }

    static std::size_t record_of(const std::string& file, const char* tag) {
        return file.find(tag);
    }
};

TEST_F(FontDamage, OtherFilesAndTruncatedOnesAreRefused) {
    EXPECT_TRUE(failed_with(bake(""), ErrorCode::unsupported, "not a TrueType"));
    EXPECT_TRUE(failed_with(bake("wOF2...."), ErrorCode::unsupported, "WOFF"));
    EXPECT_TRUE(failed_with(bake("ttcf" + word(0) + word(0xffff'ffff)), ErrorCode::corrupt));
    for (std::size_t size = 4; size < cantarell().size() - 3; size += 1 + size / 4) {
        EXPECT_TRUE(
            failed_with(bake(cantarell().substr(0, size)), ErrorCode::corrupt, "truncated"));
    }
}

TEST_F(FontDamage, AChangedByteGivesAnErrorOrTheSameResult) {
    std::mt19937 random(7);
    const std::string expected = outcome(cantarell());
    ASSERT_FALSE(expected.empty());
    const std::size_t directory_size = 12 + 16 * number_at(cantarell(), 4, 2);
    for (std::size_t round = 0; round < directory_size + 200; ++round) {
        std::string file = cantarell();
        const std::size_t place = round < directory_size ? round : random() % file.size();
        file[place] = static_cast<char>(file[place] ^ static_cast<char>(1 + random() % 255));
        const std::string seen = outcome(file);
        EXPECT_TRUE(seen.empty() || seen == expected) << "byte " << place;
    }
}

TEST_F(FontDamage, SloppyChecksumsAreNotDamage) {
    const std::string expected = outcome(cantarell());
    const auto with_checksums = [](std::initializer_list<const char*> tags, std::size_t checksum) {
        std::string file = cantarell();
        for (const char* tag : tags) file.replace(record_of(file, tag) + 4, 4, word(checksum));
        return file;
    };
    EXPECT_EQ(outcome(with_checksums({"name", "post"}, 1)), expected);
    EXPECT_EQ(outcome(with_checksums({"cmap"}, 0)), expected);
    EXPECT_EQ(outcome(with_checksums(
                  {"CFF ", "GPOS", "OS/2", "cmap", "head", "hhea", "hmtx", "maxp"}, 1)),
              expected);

    std::string file = with_checksums({"cmap"}, 1);
    EXPECT_TRUE(failed_with(bake(file), ErrorCode::corrupt, "'cmap'", "verify_checksums"));
    EXPECT_EQ(outcome(file, false), expected);
    const std::size_t adjustment = number_at(file, record_of(file, "head") + 8) + 8;
    file.replace(adjustment, 4, word(0));
    file.replace(adjustment, 4, word(0xb1b0'afba - checksum_of(file)));
    EXPECT_EQ(outcome(file), expected);
}

TEST_F(FontDamage, WithoutChecksumsItStillNeverCrashes) {
    std::mt19937 random(8);
    FontTables old_kerning = tables_of(dejavu());
    old_kerning.erase("GPOS");
    int refused = 0;
    for (const std::string& sound : {cantarell(), font_file(old_kerning)}) {
        for (int round = 0; round < 250; ++round) {
            std::string file = sound;
            const std::size_t record = 12 + 16 * (random() % number_at(file, 4, 2));
            for (int edit = 0; edit < 8; ++edit) {
                const std::size_t place = random() % number_at(sound, record + 12) >> random() % 10;
                file[number_at(sound, record + 8) + place] = static_cast<char>(random());
            }
            refused += outcome(file, false).empty() ? 1 : 0;
        }
    }
    EXPECT_GT(refused, 20);
}

TEST_F(FontDamage, KerningThatRunsPastItsTableIsAnError) {
    FontTables tables = tables_of(dejavu());
    tables["GPOS"].resize(tables["GPOS"].size() / 2);
    EXPECT_TRUE(failed_with(bake(font_file(tables)), ErrorCode::corrupt, "'GPOS'"));
    tables.erase("GPOS");
    tables["kern"].resize(100);
    EXPECT_TRUE(failed_with(bake(font_file(tables)), ErrorCode::corrupt, "'kern'"));
}

}  // namespace
}  // namespace hitchless::test
