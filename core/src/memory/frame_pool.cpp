#include <array>

#include <hitchless/core/detail/frame_pool.hpp>

#include "memory/poison.hpp"
#include "memory/size_classes.hpp"
#include "memory/slab.hpp"

namespace hitchless::detail {

constinit thread_local SpareFrames spare_frames{};

namespace {

using Block = SpareFrames::Block;

constexpr std::size_t largest_kept = std::size_t{16} << 20;
constexpr std::size_t spare_limit = std::size_t{64} << 20;  // Of small blocks, and again of others.

/// Blocks that are a heap allocation each: the big ones, or all under AddressSanitizer.
struct LooseSpares {
    std::array<Block*, size_class_of(largest_kept) + 1> lists;
    std::size_t room;
};

constinit thread_local LooseSpares loose_spares{};

/// Only a thread that allocates keeps spares: one that merely frees could never use them.
struct SpareKeeper {
    SpareKeeper() noexcept {
        spare_frames.room = poisons_memory ? 0 : spare_limit;
        loose_spares.room = spare_limit;
    }
    ~SpareKeeper() {
        trim_frames();
        spare_frames.room = loose_spares.room = 0;
    }
};

bool is_from_a_slab(std::size_t size) noexcept {
    return !poisons_memory && size > 0 && size <= SpareFrames::largest;
}

void* allocate_from_new_slab(std::size_t size) {
    void* last = nullptr;
    Slab::carve(SpareFrames::size_of(SpareFrames::class_of(size)), [&](void* block) {
        if (last != nullptr) free_frame(last, size);
        last = block;
    });
    return last;
}

Block* take_loose(std::size_t size_class) noexcept {
    Block* block = loose_spares.lists[size_class];
    if (block == nullptr) return nullptr;
    unpoison(block, size_of_class(size_class));
    loose_spares.lists[size_class] = block->next;
    loose_spares.room += size_of_class(size_class);
    return block;
}

}  // namespace

void* allocate_frame_slowly(std::size_t size) {
    thread_local const SpareKeeper keeper;
    if (is_from_a_slab(size)) return allocate_from_new_slab(size);
    if (size > largest_kept) return ::operator new(size);
    const std::size_t size_class = size_class_of(size);
    if (Block* block = take_loose(size_class)) return block;
    return ::operator new(size_of_class(size_class));
}

void free_frame_slowly(void* block, std::size_t size) noexcept {
    if (is_from_a_slab(size)) return Slab::retire(block);
    const std::size_t size_class = size_class_of(size);
    const std::size_t block_size = size_of_class(size_class);
    if (size > largest_kept || block_size > loose_spares.room) return ::operator delete(block);
    loose_spares.room -= block_size;
    loose_spares.lists[size_class] = new (block) Block{loose_spares.lists[size_class]};
    // The link stays readable, or the leak checker would lose the rest of the list.
    poison(static_cast<Block*>(block) + 1, block_size - sizeof(Block));
}

void trim_frames() noexcept {
    for (std::size_t size_class = 0; size_class < std::size(spare_frames.lists); ++size_class) {
        while (spare_frames.lists[size_class] != nullptr) {
            Slab::retire(allocate_frame(SpareFrames::size_of(size_class)));
        }
    }
    for (std::size_t size_class = 0; size_class < loose_spares.lists.size(); ++size_class) {
        while (Block* block = take_loose(size_class)) ::operator delete(block);
    }
}

}  // namespace hitchless::detail
