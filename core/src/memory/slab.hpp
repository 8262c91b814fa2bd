#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

namespace hitchless::detail {

/// Blocks of one size, side by side, so that a tick's frames share cache lines and prefetch well.
/// It is freed once each of its blocks has been retired, on whichever threads.
class alignas(64) Slab {
public:
    static constexpr std::size_t size = 16'384;

    /// Makes a slab and calls `take(void*)` with each of its blocks, last first.
    template <class Take>
    static void carve(std::size_t block_size, Take take) {
        const std::size_t count = (size - sizeof(Slab)) / block_size;
        auto* slab = new (::operator new(size, std::align_val_t{size})) Slab(count);
        auto* first = reinterpret_cast<std::byte*>(slab + 1);
        for (std::size_t index = count; index-- > 0;) take(first + index * block_size);
    }

    static void retire(void* block) noexcept {
        const std::size_t offset = reinterpret_cast<std::uintptr_t>(block) % size;
        auto* slab = reinterpret_cast<Slab*>(static_cast<std::byte*>(block) - offset);
        // Acquire-release: the thread that frees the slab comes after all use of its blocks.
        if (slab->blocks_left_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
        ::operator delete(slab, std::align_val_t{size});
    }

private:
    explicit Slab(std::size_t blocks) noexcept : blocks_left_(blocks) {}

    std::atomic<std::size_t> blocks_left_;
};

}  // namespace hitchless::detail
