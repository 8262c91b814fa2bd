#pragma once

#include <cstddef>

namespace hitchless {

/// An engine's allocator, for the memory of a runtime's buffers: see docs/profiling.md for what
/// that covers. Each buffer keeps the hook alive, since it may outlive its runtime.
///
/// Its methods run on several of the runtime's threads at once. `deallocate` also runs in
/// `~Runtime`, and after that on whichever thread drops a buffer.
class AllocatorHook {
public:
    virtual ~AllocatorHook() = default;

    /// `size` is not 0, and is a multiple of `alignment`, a power of two. Null fails the operation
    /// that needed the memory with `too_large`.
    virtual void* allocate(std::size_t size, std::size_t alignment) noexcept = 0;

    /// Takes a whole block back, with the size and alignment that it was asked for with.
    virtual void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept = 0;
};

}  // namespace hitchless
