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

TEST_F(Buffers, AreAlignedAndExactlyAsLongAsAsked) {
    for (const std::size_t size : {0U, 1U, 64U, 65U, 100'000U}) {
        const Result<Buffer> buffer =
            finish(runtime.run([&] { return runtime.buffers().allocate(size); }));
        EXPECT_EQ(buffer->size(), size);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer->data()) % Buffer::alignment, 0);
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
