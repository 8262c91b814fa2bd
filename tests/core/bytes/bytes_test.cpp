#include <cstdint>
#include <vector>

#include <gtest/gtest.h>

#include "bytes/byte_reader.hpp"
#include "bytes/byte_writer.hpp"
#include "bytes/checksum.hpp"

namespace hitchless::detail {
namespace {

TEST(Bytes, FieldsAreLittleEndianAndComeBack) {
    std::vector<std::byte> bytes;
    ByteWriter writer(bytes);
    writer.fixed<std::uint16_t>(0x0201);
    writer.varint(300);
    EXPECT_EQ(bytes, (std::vector{std::byte{1}, std::byte{2}, std::byte{0xac}, std::byte{2}}));
    writer.varint(UINT64_MAX);
    writer.text("boss");

    ByteReader reader(bytes);
    EXPECT_EQ(reader.fixed<std::uint16_t>(), 0x0201);
    EXPECT_EQ(reader.varint(), 300U);
    EXPECT_EQ(reader.varint(), UINT64_MAX);
    EXPECT_EQ(reader.text(), "boss");
    EXPECT_FALSE(reader.failed());
    EXPECT_EQ(reader.fixed<std::uint8_t>(), 0);
    EXPECT_TRUE(reader.failed());
}

TEST(Bytes, AVarintThatIsCutShortOrTooLongFails) {
    for (const std::size_t size : {1U, 9U, 10U, 20U}) {
        const std::vector bytes(size, std::byte{0xff});
        ByteReader reader(bytes);
        EXPECT_EQ(reader.varint(), 0U);
        EXPECT_TRUE(reader.failed());
    }
}

TEST(Bytes, TheChecksumIsXxh3) {
    EXPECT_EQ(checksum({}), 0x2d06800538d394c2U);
    EXPECT_NE(checksum({}, 1), checksum({}));
}

}  // namespace
}  // namespace hitchless::detail
