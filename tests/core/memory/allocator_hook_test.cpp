#include <cstring>

#include "support/counting_allocator.hpp"
#include "support/folders.hpp"
#include "support/world.hpp"

namespace hitchless::test {
namespace {

class HookedBuffers : public testing::Test {
public:
    Result<Buffer> allocate(std::size_t size) {
        return runtime->wait(runtime->run([&] { return runtime->buffers().allocate(size); }));
    }

    std::shared_ptr<CountingAllocator> hook = std::make_shared<CountingAllocator>();
    std::optional<Runtime> runtime{RuntimeOptions{.workers = 1, .allocator = hook}};
};

TEST_F(HookedBuffers, OfAnySizeComeFromTheHookAndGoBackOnAWorker) {
    for (const std::size_t size : {0U, 1U, 64U, 65U, 65'537U, 3'000'000U}) {
        {
            Buffer buffer = allocate(size).value();
            EXPECT_EQ(buffer.size(), size);
            EXPECT_TRUE(hook->gave(buffer.data()));
            EXPECT_EQ(hook->bytes, buffer.memory_size());
            std::memset(buffer.data(), 1, size);
        }
        ASSERT_TRUE(succeeded(runtime->wait(runtime->run([] {}))));
        EXPECT_EQ(hook->bytes, 0);
    }
    EXPECT_EQ(hook->calls_on_main_thread, 0);
}

TEST_F(HookedBuffers, HoldFilesAndSaves) {
    const TemporaryFolder folder;
    const Result<Buffer> file = runtime->wait(read_file(*runtime, folder.write("a", "text")));
    EXPECT_TRUE(hook->gave(file.value().data()));

    const std::string saves = folder.path("saves");
    const SaveSlots slots(*runtime, {.folder = saves});
    slots.write("slot", std::string("progress"));
    EXPECT_TRUE(hook->gave(runtime->wait(slots.read("slot")).value().data.data()));
}

TEST_F(HookedBuffers, ARefusalIsTooLargeAndDoesNotLast) {
    hook->limit = 1024;
    for (const std::size_t size : {std::size_t{1025}, SIZE_MAX / 2, SIZE_MAX}) {
        EXPECT_TRUE(failed_with(allocate(size), ErrorCode::too_large, "out of memory"));
    }
    EXPECT_TRUE(succeeded(allocate(1024)));
}

TEST_F(HookedBuffers, WhatWasReleasedGoesBackBeforeMoreIsAskedFor) {
    hook->limit = 1024;
    const auto one_after_another = [&] {
        runtime->buffers().allocate(1024).value();
        return runtime->buffers().allocate(1024);
    };
    EXPECT_TRUE(succeeded(runtime->wait(runtime->run(one_after_another))));
}

TEST_F(HookedBuffers, KeepTheHookAliveAfterTheRuntime) {
    Buffer buffer = allocate(100'000).value();
    const std::weak_ptr<CountingAllocator> watched = std::exchange(hook, nullptr);
    runtime.reset();
    EXPECT_TRUE(watched.lock()->gave(buffer.data()));
    buffer = {};
    EXPECT_TRUE(watched.expired());
}

}  // namespace
}  // namespace hitchless::test
