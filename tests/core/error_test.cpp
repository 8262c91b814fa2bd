#include <gtest/gtest.h>

#include <hitchless/core/error.hpp>

namespace hitchless {
namespace {

TEST(Error, HasAStockMessageForItsCode) {
    EXPECT_EQ(Error(ErrorCode::timed_out).message(), "timed out");
    EXPECT_EQ(to_string(ErrorCode::exception), "exception");
}

TEST(Error, GainsASubjectAndKeepsItsCode) {
    const Error error = Error(ErrorCode::corrupt, "bad header").about("sky.png");
    EXPECT_EQ(error.message(), "sky.png: bad header");
    EXPECT_EQ(error.code(), ErrorCode::corrupt);
}

}  // namespace
}  // namespace hitchless
