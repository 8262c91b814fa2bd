#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <new>
#include <thread>

#include <gtest/gtest.h>

#include <hitchless/core/allocator.hpp>

namespace hitchless::test {

/// An allocator with a limit, which fails the test unless each block comes back as it was given.
class CountingAllocator final : public AllocatorHook {
public:
    ~CountingAllocator() override { EXPECT_EQ(bytes, 0); }

    bool gave(const void* memory) const {
        const std::scoped_lock lock(mutex_);
        return sizes_.contains(memory);
    }

    std::atomic<std::size_t> bytes = 0;
    std::atomic<std::size_t> limit = SIZE_MAX / 8;
    std::atomic<int> calls_on_main_thread = 0;

private:
    void* allocate(std::size_t size, std::size_t alignment) noexcept override {
        const std::scoped_lock lock(mutex_);
        note_thread();
        EXPECT_TRUE(size > 0 && size % alignment == 0) << size;
        if (size > limit - bytes) return nullptr;
        void* memory = ::operator new(size, std::align_val_t{alignment}, std::nothrow);
        bytes += sizes_[memory] = size;
        return memory;
    }

    void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override {
        const std::scoped_lock lock(mutex_);
        note_thread();
        EXPECT_EQ(sizes_[memory], size);
        sizes_.erase(memory);
        bytes -= size;
        ::operator delete(memory, std::align_val_t{alignment});
    }

    void note_thread() noexcept {
        if (std::this_thread::get_id() == main_thread_) ++calls_on_main_thread;
    }

    const std::thread::id main_thread_ = std::this_thread::get_id();
    mutable std::mutex mutex_;
    std::map<const void*, std::size_t> sizes_;
};

}  // namespace hitchless::test
