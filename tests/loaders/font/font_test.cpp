#include "loaders/font/fonts.hpp"
#include "support/asset_world.hpp"

namespace hitchless::test {
namespace {

using testing::ElementsAre;

class Fonts : public AssetWorld {
public:
    Fonts() : AssetWorld({.hot_reload = true}) {}
    void SetUp() override { SKIP_WITHOUT_FONTS(); }
};

// Expected numbers are in font units, as HarfBuzz and fontTools give them.

TEST_F(Fonts, MetricsAreThoseOfTheFileAtEachSize) {
    const Font font = bake(dejavu(), {.sizes = {64, 12.5F}}).value();
    for (const float pixels : {64.0F, 12.5F}) {
        const FontSize& size = font.at(pixels + 1);
        const float unit = pixels / 2048;
        EXPECT_EQ(size.pixels(), pixels);
        EXPECT_FLOAT_EQ(size.ascent(), 1901 * unit);
        EXPECT_FLOAT_EQ(size.descent(), 483 * unit);
        EXPECT_FLOAT_EQ(size.line_height(), 2384 * unit);
        EXPECT_FLOAT_EQ(size.glyph('A').advance, 1401 * unit);
        EXPECT_FLOAT_EQ(size.kerning('A', 'V'), -131 * unit);
        EXPECT_EQ(size.kerning('H', 'H'), 0);
        EXPECT_NEAR(size.glyph('H').top, -1493 * unit, 1);
        EXPECT_NEAR(size.glyph('H').left, 201 * unit, 1);
        EXPECT_EQ(size.glyph(' ').width, 0);
    }
}

TEST_F(Fonts, TheAtlasHoldsEachGlyphUprightInItsRectangle) {
    for (const bool hinted : {false, true}) {
        const Font font =
            bake(hinted ? cantarell() : dejavu(), {.sizes = {64}, .hinted = hinted}).value();
        const Glyph& letter = font.at(64).glyph('L');
        const std::string coverage = coverage_of(font, letter);
        const auto at = [&](int x, int y) {
            return coverage.at(std::size_t(y) * std::size_t(letter.width) + std::size_t(x));
        };
        EXPECT_EQ(at(2, 2), '\xff');
        EXPECT_EQ(at(letter.width - 3, 2), 0);
        EXPECT_EQ(at(letter.width - 3, letter.height - 2), '\xff');
    }
}

TEST_F(Fonts, GlyphsKeepTheirPaddingAndLookTheSameInAnyCompany) {
    const FontOptions options{.sizes = {9, 40}, .ranges = {{0x21, 0x7e}}, .padding = 3};
    const Font font = bake(dejavu(), options).value();
    const TextureLayout& atlas = font.atlas().layout();
    std::vector<Glyph> seen;
    for (const FontSize& size : font.sizes()) {
        for (char32_t point = 0x21; point <= 0x7e; ++point) {
            const Glyph& a = size.glyph(point);
            ASSERT_TRUE(a.x >= 3 && a.x + a.width + 3 <= atlas.width && a.y >= 3 &&
                        a.y + a.height + 3 <= atlas.height);
            for (const Glyph& b : seen) {
                ASSERT_TRUE(a.x >= b.x + b.width + 3 || b.x >= a.x + a.width + 3 ||
                            a.y >= b.y + b.height + 3 || b.y >= a.y + a.height + 3);
            }
            seen.push_back(a);
        }
    }
    const Font alone = bake(dejavu(), {.sizes = {40}, .ranges = {}, .text = "&"}).value();
    EXPECT_EQ(coverage_of(alone, alone.at(40).glyph('&')),
              coverage_of(font, font.at(40).glyph('&')));
}

TEST_F(Fonts, BakeAnyCodePointsAndReportThoseThatAreMissing) {
    const Font font =
        bake(dejavu(), {.ranges = {{0x4e00, 0x4e02}, {0x4e01, 0x4e03}}, .text = "Ж😀\n한Ж"})
            .value();
    EXPECT_TRUE(font.contains(U'Ж') && font.contains(U'😀'));
    EXPECT_FALSE(font.contains('A') || font.contains(U'한'));
    EXPECT_THAT(std::vector(font.missing().begin(), font.missing().end()),
                ElementsAre(CodePoints{0x4e00, 0x4e03}, CodePoints{U'한', U'한'}));
    EXPECT_GT(font.at(32).glyph(U'한').width, 0);
    EXPECT_NE(font.at(32).glyph(U'한'), font.at(32).glyph(U'😀'));
}

TEST_F(Fonts, KerningComesFromEitherTable) {
    FontTables tables = tables_of(dejavu());
    tables.erase("GPOS");
    const Font old_way = bake(font_file(tables)).value();
    const Font new_way = bake(dejavu()).value();
    int kerned = 0;
    for (char32_t left = 'A'; left <= 'z'; ++left) {
        for (char32_t right = ' '; right <= 'z'; ++right) {
            ASSERT_EQ(old_way.at(32).kerning(left, right), new_way.at(32).kerning(left, right));
            kerned += new_way.at(32).kerning(left, right) != 0 ? 1 : 0;
        }
    }
    EXPECT_GT(kerned, 100);
}

TEST_F(Fonts, ASinglePairOverrulesItsClassAndLookupsAddUp) {
    constexpr int a = 36;  // The glyph of 'A', which the other capitals follow.
    FontTables tables = tables_of(dejavu());
    std::string& gpos = tables["GPOS"] = "";
    const auto add = [&](std::initializer_list<int> fields) {
        for (const int field : fields) gpos += word(static_cast<std::uint16_t>(field)).substr(2);
    };
    add({1, 0, 10, 30, 46});
    add({1, 'l' << 8 | 'a', 't' << 8 | 'n', 8, 4, 0, 0, -1, 1, 0});  // Latin has feature 0,
    add({1, 'k' << 8 | 'e', 'r' << 8 | 'n', 8, 0, 2, 0, 1});         // which has two lookups.
    add({2, 6, 16});
    add({2, 0, 2, 26, 52});            // Single pairs, and then classes.
    add({9, 0, 1, 8, 1, 2, 0, 34});    // The same classes again, through an extension.
    add({1, 12, 5, 0, 1, 18});         // With a placement before each advance:
    add({1, 1, a, 1, a + 1, 7, -32});  // A and B.
    add({2, 20, 4, 0, 0, 30, 1, 2, 0, -4});
    add({2, 1, a, a + 1, 0, 1, a + 1, 2, 1, 1});  // A or B, and then B or C.

    const Font font = bake(font_file(tables), {.sizes = {64}}).value();
    EXPECT_EQ(font.at(64).kerning('A', 'B') * 32, -32 - 4);
    EXPECT_EQ(font.at(64).kerning('A', 'C') * 32, -4 - 4);
    EXPECT_EQ(font.at(64).kerning('B', 'B') * 32, -4 - 4);
    EXPECT_EQ(font.at(64).kerning('A', 'V'), 0);
    EXPECT_EQ(font.at(64).kerning('C', 'B'), 0);
}

TEST_F(Fonts, LayOutLinesWithKerning) {
    const Font font = bake(dejavu()).value();
    const FontSize& size = font.at(32);
    const TextLayout layout = size.lay_out("AV \r\n\xff");
    const Glyph& second = size.glyph('V');
    const float pen = size.glyph('A').advance + size.kerning('A', 'V');
    ASSERT_EQ(layout.glyphs.size(), 3);
    EXPECT_FLOAT_EQ(layout.glyphs[1].x, pen + float(second.left));
    EXPECT_FLOAT_EQ(layout.glyphs[1].y, size.ascent() + float(second.top));
    EXPECT_EQ(layout.glyphs[2].glyph, size.glyph(0xfffd));
    EXPECT_GT(layout.glyphs[2].y, size.line_height());
    EXPECT_FLOAT_EQ(layout.width, pen + second.advance + size.glyph(' ').advance);
    EXPECT_FLOAT_EQ(layout.height, 2 * size.line_height());
}

TEST_F(Fonts, ACollectionGivesTheFaceThatIsAskedFor) {
    const std::string first = font_file(tables_of(dejavu()), 20);
    const std::string file = "ttcf" + word(0x1'0000) + word(2) + word(20) +
                             word(20 + first.size()) + first +
                             font_file(tables_of(cantarell()), 20 + first.size());
    EXPECT_EQ(bake(file).value().at(32).glyph('g'), bake(dejavu())->at(32).glyph('g'));
    EXPECT_EQ(bake(file, {.face = 1}).value().at(32).glyph('g'),
              bake(cantarell())->at(32).glyph('g'));
    EXPECT_TRUE(failed_with(bake(file, {.face = 2}), ErrorCode::invalid_argument, "face is 2"));
}

TEST_F(Fonts, AnRgbaAtlasIsWhiteWithTheSameCoverage) {
    const Font grey = bake(dejavu(), {.ranges = {{'a', 'c'}}}).value();
    const Font white = bake(dejavu(), {.ranges = {{'a', 'c'}}, .rgba = true}).value();
    std::vector<std::byte> expected;
    for (const std::byte coverage : grey.atlas().region().bytes) {
        expected.insert(expected.end(), {std::byte{255}, std::byte{255}, std::byte{255}, coverage});
    }
    EXPECT_TRUE(std::ranges::equal(white.atlas().region().bytes, expected));
}

TEST_F(Fonts, TheAtlasGrowsUpToItsLimitAndWrongOptionsAreNamed) {
    EXPECT_LE(bake(dejavu(), {.sizes = {8}})->atlas().layout().width, 128);
    EXPECT_EQ(bake(dejavu(), {.sizes = {80}, .max_atlas_side = 900})->atlas().layout().width, 900);
    EXPECT_TRUE(
        failed_with(bake(dejavu(), {.sizes = {9000}}), ErrorCode::too_large, "max_atlas_side"));
    const auto names = [](const FontOptions& options, const char* setting) {
        return failed_with(bake(dejavu(), options), ErrorCode::invalid_argument, setting);
    };
    EXPECT_TRUE(names({.sizes = {}}, "sizes"));
    EXPECT_TRUE(names({.sizes = {12, 0}}, "sizes"));
    EXPECT_TRUE(names({.ranges = {{'z', 'a'}}}, "ranges"));
    EXPECT_TRUE(names({.text = "caf\xe9"}, "not UTF-8 at byte 3"));
    EXPECT_TRUE(names({.padding = -1}, "padding"));
}

TEST_F(Fonts, OneFileLoadsInSeveralWaysThatAllFollowAnEdit) {
    using Title = FontFor<struct TitleScreen>;
    assets->add_loader<Title>(font_loader<Title>({.sizes = {90}, .ranges = {}, .text = "Ж"}));
    write("ui.ttf", dejavu());
    settle();
    const auto body = finish(assets->load<FontAt<12, 24>>("ui.ttf")).value();
    const auto title = finish(assets->load<Title>("ui.ttf")).value();
    EXPECT_EQ(body->sizes().size(), 2);
    EXPECT_TRUE(title->contains(U'Ж'));
    EXPECT_EQ(assets->usage<Title>().bytes, title->memory_size());

    write("ui.ttf", cantarell());
    tick_until([&] { return body.version() == 2 && title.version() == 2; });
    EXPECT_EQ(body->at(24).ascent(), bake(cantarell(), {.sizes = {24}})->at(24).ascent());
}

}  // namespace
}  // namespace hitchless::test
