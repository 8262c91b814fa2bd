#include "group.hpp"

namespace hitchless::test {
namespace {

/// The cache has room for three of the files "0" to "9".
class Cache : public AssetWorld {
public:
    static constexpr std::size_t file_size = 10'000;

    Cache() : AssetWorld({.cache_bytes = file_size * 7 / 2}) {
        write_many(10, std::string(file_size, 'x'));
    }

    /// Uses and releases a note. True if that needed no read.
    bool hit(const char* path) {
        const std::size_t reads = files->reads().size();
        EXPECT_EQ(text_of(path).size(), file_size);
        settle();
        return files->reads().size() == reads;
    }
};

TEST_F(Cache, EvictsTheLeastRecentlyUsedFirst) {
    for (const char* path : {"0", "1", "2"}) EXPECT_FALSE(hit(path));
    EXPECT_TRUE(hit("0"));
    EXPECT_FALSE(hit("3"));
    for (const char* path : {"0", "2", "3"}) EXPECT_TRUE(hit(path));
    EXPECT_FALSE(hit("1"));
    EXPECT_EQ(assets->usage().cached_bytes, 3 * file_size);
}

TEST_F(Cache, NeverEvictsAnAssetInUse) {
    const auto held = runtime.wait(assets->load_all<Note>({"0", "1", "2", "3", "4"}));
    for (const char* path : {"5", "6", "7", "8", "9"}) EXPECT_FALSE(hit(path));
    for (const char* path : {"0", "1", "2", "3", "4"}) EXPECT_TRUE(hit(path));
    EXPECT_EQ(assets->usage<Note>().count, 8);
    EXPECT_EQ(assets->usage<Note>().bytes, 8 * file_size);
    EXPECT_EQ(assets->usage<Note>().cached_bytes, 3 * file_size);
    EXPECT_EQ(assets->usage<Image>().count, 0);
}

TEST_F(Cache, IsNotFlushedByAnAssetTooBigForIt) {
    write("huge", std::string(4 * file_size, 'x'));
    EXPECT_FALSE(hit("0"));
    EXPECT_EQ(text_of("huge").size(), 4 * file_size);
    EXPECT_TRUE(hit("0"));
    EXPECT_EQ(assets->usage().count, 1);
}

TEST_F(Cache, CountsWhatACachedAssetKeepsAlive) {
    add_group_loader(*assets);
    for (int group = 0; group < 5; ++group) {
        const std::string path = "group" + std::to_string(group);
        write(path, std::to_string(group * 2) + ' ' + std::to_string(group * 2 + 1));
        ASSERT_TRUE(finish(assets->load<Group>(path)));
    }
    settle();
    settle();
    EXPECT_LE(assets->usage<Note>().count, 3);
}

TEST_F(Cache, OfZeroBytesKeepsNothingHoweverSmall) {
    start({.cache_bytes = 0});
    write("empty", "");
    EXPECT_EQ(text_of("empty"), "");
    settle();
    EXPECT_EQ(assets->usage().count, 0);
}

TEST_F(Cache, ServesNothingFromALoaderThatWasReplaced) {
    EXPECT_FALSE(hit("0"));
    assets->add_loader<Note>([](AssetFile&) { return Note{"new"}; });
    EXPECT_EQ(text_of("0"), "new");
}

}  // namespace
}  // namespace hitchless::test
