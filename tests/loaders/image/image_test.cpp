#include <climits>

#include <gtest/gtest.h>

#include <hitchless/loaders/image.hpp>

namespace hitchless {
namespace {

Image blank_image(int width, int height) {
    return {width, height,
            *heap_allocator().allocate(static_cast<std::size_t>(width * height) * 4)};
}

TEST(Image, BandsAreWholeRowsAndStopAtTheEdges) {
    const Image image = blank_image(3, 5);
    EXPECT_EQ(image.rows(1, 2).data(), image.pixels().data() + 12);
    EXPECT_EQ(image.rows(1, 2).size(), 24U);
    EXPECT_EQ(image.rows(4, INT_MAX).size(), 12U);
    EXPECT_EQ(image.rows(-1, 2).size(), 12U);
    EXPECT_TRUE(image.rows(5, 1).empty());
    EXPECT_TRUE(image.rows(2, -1).empty());
}

TEST(Image, AssignmentTakesSizeAndPixels) {
    Image image = blank_image(1, 1);
    image = blank_image(3, 5);
    EXPECT_EQ(image.width(), 3);
    EXPECT_EQ(image.height(), 5);
    EXPECT_EQ(image.pixels().size(), 60U);
}

TEST(ImageDeathTest, ABufferOfTheWrongSizeIsMisuse) {
    EXPECT_DEATH(Image(2, 2, Buffer()), "width \\* height \\* 4");
}

TEST(Image, ExtensionsMatchInAnyLetterCase) {
    for (const char* path : {"a.png", "art/B.PNG", "a.b.JpEg", "a.tga"}) {
        EXPECT_TRUE(has_image_extension(path)) << path;
    }
    for (const char* path : {"", "png", "a.png.txt", "a.png/b", "a.apng", "a."}) {
        EXPECT_FALSE(has_image_extension(path)) << path;
    }
}

}  // namespace
}  // namespace hitchless
