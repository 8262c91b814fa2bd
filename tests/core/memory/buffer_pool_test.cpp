#include <thread>

#include "memory/size_classes.hpp"
#include "support/allocations.hpp"
#include "support/world.hpp"

namespace hitchless::test {
namespace {

class Buffers : public World {
public:
    /// How many of `count` buffers of `size`, held at once, had to come from the heap.
    std::size_t fresh_among(std::size_t count, std::size_t size) {
        return *finish(runtime.run([&] {
            std::vector<Result<Buffer>> held;
            held.reserve(count);
            const std::size_t before = allocations_so_far();
            while (held.size() < count) held.push_back(runtime.buffers().allocate(size));
            return allocations_so_far() - before;
        }));
    }
};

TEST_F(Buffers, AreReusedForSimilarSizes) {
    EXPECT_EQ(fresh_among(3, 1000), 3);
    EXPECT_EQ(fresh_among(4, 1010), 1);
}

TEST_F(Buffers, AreFreedBeyondTheLimit) {
    const std::size_t quarter = RuntimeOptions().spare_buffer_bytes / 4;
    EXPECT_EQ(fresh_among(10, quarter), 10);
    drain_worker();
    EXPECT_EQ(fresh_among(10, quarter), 6);
}

TEST_F(Buffers, OfOneSizeMakeWayForThoseOfAnother) {
    constexpr std::size_t megabyte = std::size_t{1} << 20;
    EXPECT_EQ(fresh_among(16, megabyte), 16);
    EXPECT_EQ(fresh_among(2, 4 * megabyte), 2);
    EXPECT_EQ(fresh_among(16, megabyte), 6) << "8 MiB were needed, and 2 MiB are slack";
}

TEST_F(Buffers, AreAlignedAndExactlyAsLongAsAsked) {
    for (const std::size_t size : {0U, 1U, 64U, 65U, 100'000U}) {
        const Result<Buffer> buffer =
            finish(runtime.run([&] { return runtime.buffers().allocate(size); }));
        EXPECT_EQ(buffer->size(), size);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer->data()) % Buffer::alignment, 0);
    }
}

TEST(FramePool, BlocksOfEverySizeStayApartAndMayBeFreedAfterTheirThreadHasEnded) {
    std::vector<std::span<char>> blocks;
    std::thread([&] {
        for (std::size_t size = 1; size < 3000; size += 7) {
            for (int copy = 0; copy < 20; ++copy) {
                blocks.emplace_back(static_cast<char*>(detail::allocate_frame(size)), size);
                std::ranges::fill(blocks.back(), static_cast<char>(blocks.size()));
            }
        }
    }).join();
    for (std::size_t count = 0; const std::span<char> block : blocks) {
        ASSERT_EQ(std::ranges::count(block, static_cast<char>(++count)), std::ssize(block));
        detail::free_frame(block.data(), block.size());
    }
}

TEST(SizeClasses, HoldEachSizeInTheSmallestClassThatFits) {
    for (std::size_t size = 65; size < 70'000; ++size) {
        const std::size_t size_class = detail::size_class_of(size);
        ASSERT_GE(detail::size_of_class(size_class), size);
        ASSERT_LT(detail::size_of_class(size_class - 1), size);
    }
}

}  // namespace
}  // namespace hitchless::test
