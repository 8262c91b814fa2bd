#include "decoding.hpp"
#include "writers.hpp"

namespace hitchless::test {
namespace {

std::vector<Sample> files_of_every_format() {
    std::vector<Sample> files = samples();
    std::mt19937 random(1);
    files.push_back({"PNG", random_png({5, 3}, random), ""});
    files.push_back({"PNG, interlaced", random_png({5, 3, 3, 2, true}, random), ""});
    files.push_back({"JPEG", jpeg_file("rgb"), ""});
    files.push_back({"JPEG, progressive", jpeg_file("rgb", {.progressive = true}), ""});
    return files;
}

/// Files of a few bytes that claim to be `side` pixels square.
std::vector<std::string> files_that_claim(std::size_t side) {
    const int signed_side = static_cast<int>(side);
    const std::string text = std::to_string(side);
    const std::string data(40, 1);
    const auto jpeg = [&](bool progressive, const char* frame_marker) {
        std::string file = jpeg_file("rgb", {.progressive = progressive});
        return file.replace(file.find(frame_marker) + 5, 4, repeated(big_endian(side, 2), 2));
    };
    return {png_file({side, side}, data),
            png_file({side, side, 0, 1, true}, data),
            jpeg(false, "\xFF\xC0"),
            jpeg(true, "\xFF\xC2"),
            bmp_file({signed_side, signed_side}, "", data),
            bmp_file({signed_side, signed_side, 8, 1}, "bgr0", bytes({0, 1})),
            tga_file({.width = side, .height = side}, "", data),
            tga_file({.type = 10, .width = side, .height = side}, "", data),
            gif_file({side, side, 1}, {4, 0, 1, 2, 3, 5}),
            psd_file({.width = side, .height = side}, data),
            psd_file({.compressed = true, .width = side, .height = side}, data),
            "P6 " + text + " " + text + " 255\n" + data,
            "P1 " + text + " " + text + "\n0 1 0 1",
            "#?RGBE\n\n-Y " + text + " +X " + text + "\n" + data};
}

TEST(DamagedImage, EveryTruncationIsAnError) {
    for (const Sample& sample : files_of_every_format()) {
        for (std::size_t size = 0; size < sample.file.size(); ++size) {
            ASSERT_FALSE(decode(sample.file.substr(0, size))) << sample.name << " cut to " << size;
        }
    }
}

TEST(DamagedImage, AClaimThatTheFileCannotHoldIsRefusedBeforeAllocating) {
    for (const std::size_t side : {1'024U, 32'768U}) {
        for (const std::string& file : files_that_claim(side)) {
            WatchedAllocator allocator;
            const Result<Image> image = decode(file, allocator, {.max_bytes = SIZE_MAX});
            EXPECT_TRUE(failed_with(image, ErrorCode::corrupt, "too short", std::to_string(side)));
            EXPECT_EQ(allocator.total, 0U);
        }
    }
}

TEST(ImageLimits, TheDefaultsEndJustPast16384Square) {
    for (const std::string& file : files_that_claim(16'384)) {
        EXPECT_TRUE(failed_with(decode(file), ErrorCode::corrupt, "too short"));
    }
    for (const std::string& file : files_that_claim(16'385)) {
        EXPECT_TRUE(failed_with(decode(file), ErrorCode::too_large, "ImageLimits::max_bytes"));
    }
}

TEST(ImageLimits, HoldInEveryFormatAndNameTheirSetting) {
    for (const Sample& sample : files_of_every_format()) {
        WatchedAllocator allocator;
        EXPECT_TRUE(failed_with(decode(sample.file, allocator, {.max_side = 1}),
                                ErrorCode::too_large, "max_side"));
        EXPECT_TRUE(failed_with(decode(sample.file, allocator, {.max_bytes = 7}),
                                ErrorCode::too_large, "max_bytes"));
        EXPECT_EQ(allocator.total, 0U) << sample.name;
    }
}

TEST(ImageMemory, AFailureOfAnyAllocationIsPassedOn) {
    for (const Sample& sample : files_of_every_format()) {
        WatchedAllocator allocator;
        for (int allowed = 0;; ++allowed) {
            allocator.calls_left = allowed;
            const Result<Image> image = decode(sample.file, allocator);
            if (image && allowed > 0) break;
            ASSERT_TRUE(failed_with(image, ErrorCode::too_large, "the pool is empty"))
                << sample.name;
        }
    }
}

// Set HITCHLESS_MUTATIONS to run more than the quick slice.
TEST(DamagedImage, MutationsNeverCrashOrShowStaleMemory) {
    const char* setting = std::getenv("HITCHLESS_MUTATIONS");
    const int rounds = setting ? std::stoi(setting) : 150;
    std::mt19937 random(1);
    WatchedAllocator zeroed;
    WatchedAllocator stale;
    stale.fill = std::byte{0xA5};
    for (const Sample& sample : files_of_every_format()) {
        for (int round = 0; round < rounds; ++round) {
            std::string file = sample.file;
            for (auto edits = 1 + random() % 3; edits > 0; --edits) {
                const std::size_t position = random() % file.size();
                switch (random() % 8) {
                    case 0: file.erase(position, 1); break;
                    case 1: file.insert(position, file.substr(random() % file.size(), 16)); break;
                    case 2: file[position] = '\xFF'; break;
                    case 3: file[position] = static_cast<char>(random() % 4); break;
                    default:
                        file[position] = static_cast<char>(file[position] ^ (1 << random() % 8));
                }
            }
            zeroed.calls_left = stale.calls_left = 100;
            const Result<Image> first = decode(file, zeroed);
            if (!first) continue;
            const Result<Image> second = decode(file, stale);
            ASSERT_TRUE(second && pixels_of(*first) == pixels_of(*second))
                << sample.name << ", round " << round;
        }
    }
}

}  // namespace
}  // namespace hitchless::test
