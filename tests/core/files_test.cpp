#ifndef _WIN32
#include <sys/stat.h>
#endif

#include "support/folders.hpp"
#include "support/system.hpp"
#include "support/world.hpp"

namespace hitchless::test {
namespace {

class Files : public World {
public:
    Result<std::string> read(const std::string& path, ReadOptions options = {}) {
        return finish(read_file(runtime, path, options)).map([](const Buffer& buffer) {
            return std::string(buffer.text());
        });
    }

    TemporaryFolder folder;
    std::string digits = folder.write("château 城.txt", "0123456789");
};

TEST_F(Files, AreReadWhole) {
    EXPECT_EQ(read(digits), "0123456789");
    EXPECT_EQ(read(folder.write("empty", "")), "");
}

TEST_F(Files, AreWrittenWholeWithTheirFoldersOrNameTheCause) {
    const std::string path = folder.path("new/château/file");
    for (const char* text : {"first", ""}) {
        EXPECT_TRUE(succeeded(write_file_blocking(path, text)));
        EXPECT_EQ(read(path), text);
    }
    EXPECT_TRUE(failed_with(write_file_blocking(folder.path("new"), "x"), ErrorCode::io, "new"));
    EXPECT_FALSE(write_file_blocking(digits + "/below a file", "x"));
    EXPECT_TRUE(failed_with(write_file_blocking("", "x"), ErrorCode::invalid_argument, "empty"));
    EXPECT_EQ(read(digits), "0123456789");
}

TEST_F(Files, AreReadInRanges) {
    EXPECT_EQ(read(digits, {.offset = 7}), "789");
    EXPECT_EQ(read(digits, {.offset = 10}), "");
    run_task([&]() -> Task<> {
        const Result<Buffer> range = co_await read_file(runtime, digits, {.offset = 2, .size = 3});
        EXPECT_EQ(range->text(), "234");
    });
}

TEST_F(Files, ARangePastTheEndIsAnErrorRatherThanAShortRead) {
    for (const ReadOptions range : {ReadOptions{.offset = 11}, ReadOptions{.offset = 8, .size = 3},
                                    ReadOptions{.offset = 1, .size = UINT64_MAX}}) {
        EXPECT_TRUE(
            failed_with(read(digits, range), ErrorCode::invalid_argument, digits, "10 bytes"));
    }
}

TEST_F(Files, ErrorsNameThePathAndTheCause) {
    const std::string missing = folder.path("missing");
    const char* cause = on_windows ? "Windows error 2" : "No such file";
    EXPECT_TRUE(failed_with(read(missing), ErrorCode::not_found, missing, cause));
    EXPECT_TRUE(failed_with(read(folder.path()), ErrorCode::not_found, "folder"));
    EXPECT_TRUE(failed_with(read(digits, {.max_bytes = 9}), ErrorCode::too_large, "max_bytes"));
    EXPECT_TRUE(failed_with(read(digits + '\0' + "x"), ErrorCode::invalid_argument, "NUL"));
}

#ifndef _WIN32  // Its pipes and devices are in platform/windows_test.cpp.
TEST_F(Files, APipeIsRefusedInsteadOfHoldingAWorker) {
    ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
    EXPECT_TRUE(failed_with(read(folder.path("pipe")), ErrorCode::io, "not a regular file"));
}
#endif

}  // namespace
}  // namespace hitchless::test
