#pragma once

#include <cstddef>
#include <new>

namespace hitchless::detail {

/// A thread's spare blocks of the small sizes. Trivial, so that reaching it needs no check for
/// first use.
struct SpareFrames {
    struct Block {
        Block* next;
    };

    static constexpr std::size_t step = 16;
    static constexpr std::size_t largest = 1024;

    static constexpr std::size_t class_of(std::size_t size) noexcept { return (size - 1) / step; }
    static constexpr std::size_t size_of(std::size_t size_class) noexcept {
        return (size_class + 1) * step;
    }

    Block* lists[largest / step];
    std::size_t room;  ///< For more spares. 0 on a thread that has never allocated, or is ending.
};

#ifdef _WIN32
/// A call, because a DLL cannot export a thread-local variable.
SpareFrames& spare_frames() noexcept;
#else
extern constinit thread_local SpareFrames this_threads_frames;

inline SpareFrames& spare_frames() noexcept {
    return this_threads_frames;
}
#endif

void* allocate_frame_slowly(std::size_t size);
void free_frame_slowly(void* block, std::size_t size) noexcept;

/// Memory for coroutine frames and other small, short-lived state, recycled per thread because a
/// coroutine's `operator new` cannot see a runtime. A block may be freed on any thread.
inline void* allocate_frame(std::size_t size) {
    SpareFrames& spares = spare_frames();
    const std::size_t size_class = SpareFrames::class_of(size);
    if (size == 0 || size > SpareFrames::largest || spares.lists[size_class] == nullptr) {
        return allocate_frame_slowly(size);
    }
    SpareFrames::Block* block = spares.lists[size_class];
    spares.lists[size_class] = block->next;
    spares.room += SpareFrames::size_of(size_class);
    return block;
}

inline void free_frame(void* block, std::size_t size) noexcept {
    SpareFrames& spares = spare_frames();
    const std::size_t size_class = SpareFrames::class_of(size);
    if (size == 0 || size > SpareFrames::largest ||
        spares.room < SpareFrames::size_of(size_class)) {
        return free_frame_slowly(block, size);
    }
    spares.room -= SpareFrames::size_of(size_class);
    spares.lists[size_class] = new (block) SpareFrames::Block{spares.lists[size_class]};
}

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
            free_frame(static_cast<void*>(block), bytes(count));
        }
    }

    bool operator==(const PoolAllocator&) const = default;

private:
    static constexpr bool over_aligned = alignof(T) > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
    static std::size_t bytes(std::size_t count) noexcept { return count * sizeof(T[1]); }
};

}  // namespace hitchless::detail
