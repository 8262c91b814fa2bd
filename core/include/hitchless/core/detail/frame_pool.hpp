#pragma once

#include <cstddef>
#include <new>

namespace hitchless::detail {

/// Memory for coroutine frames and other small, short-lived state, recycled per thread because a
/// coroutine's `operator new` cannot see a runtime. A block may be freed on any thread.
void* allocate_frame(std::size_t size);
void free_frame(void* block, std::size_t size) noexcept;

/// Gives the calling thread's spare blocks back to the heap.
void trim_frames() noexcept;

/// Derive from this to be allocated from the frame pool.
struct Pooled {
    static void* operator new(std::size_t size) { return allocate_frame(size); }
    static void operator delete(void* block, std::size_t size) noexcept { free_frame(block, size); }
};

/// `Pooled`, for classes that hold a game's type, which may be over-aligned.
struct PooledAnyAlignment : Pooled {
    using Pooled::operator new;
    using Pooled::operator delete;
    static void* operator new(std::size_t size, std::align_val_t alignment) {
        return ::operator new(size, alignment);
    }
    static void operator delete(void* block, std::align_val_t alignment) noexcept {
        ::operator delete(block, alignment);
    }
};

/// The frame pool as a standard allocator.
template <class T>
struct PoolAllocator {
    using value_type = T;

    PoolAllocator() = default;
    template <class U>
    PoolAllocator(const PoolAllocator<U>& /*other*/) noexcept {}

    T* allocate(std::size_t count) {
        if constexpr (over_aligned) {
            return static_cast<T*>(::operator new(bytes(count), std::align_val_t{alignof(T)}));
        } else {
            return static_cast<T*>(allocate_frame(bytes(count)));
        }
    }

    void deallocate(T* block, std::size_t count) noexcept {
        if constexpr (over_aligned) {
            ::operator delete(block, std::align_val_t{alignof(T)});
        } else {
            free_frame(block, bytes(count));
        }
    }

    bool operator==(const PoolAllocator&) const = default;

private:
    static constexpr bool over_aligned = alignof(T) > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
    static std::size_t bytes(std::size_t count) noexcept { return count * sizeof(T[1]); }
};

}  // namespace hitchless::detail
