#include <array>

#include <hitchless/core/detail/frame_pool.hpp>

#include "memory/poison.hpp"
#include "memory/size_classes.hpp"

namespace hitchless::detail {
namespace {

constexpr std::size_t largest_block = std::size_t{16} << 20;
constexpr std::size_t spare_limit = std::size_t{128} << 20;

struct Block {
    Block* next;
};

/// Trivial, so that reaching it needs no check for first use.
struct Spares {
    std::array<Block*, size_class_of(largest_block) + 1> lists;
    std::size_t room;  ///< 0 until the thread first allocates, and again once it is ending.
};

constinit thread_local Spares spares{};

/// Only a thread that allocates keeps spares: one that merely frees could never use them.
struct SpareKeeper {
    SpareKeeper() noexcept { spares.room = spare_limit; }
    ~SpareKeeper() {
        trim_frames();
        spares.room = 0;
    }
};

[[gnu::noinline]] void* allocate_fresh(std::size_t size) {
    thread_local const SpareKeeper keeper;
    return ::operator new(size);
}

Block* take_spare(std::size_t size_class) noexcept {
    Block* block = spares.lists[size_class];
    if (block == nullptr) return nullptr;
    unpoison(block, size_of_class(size_class));
    spares.lists[size_class] = block->next;
    spares.room += size_of_class(size_class);
    return block;
}

}  // namespace

void* allocate_frame(std::size_t size) {
    if (size > largest_block) return ::operator new(size);
    const std::size_t size_class = size_class_of(size);
    if (Block* block = take_spare(size_class)) return block;
    return allocate_fresh(size_of_class(size_class));
}

void free_frame(void* block, std::size_t size) noexcept {
    const std::size_t size_class = size_class_of(size);
    const std::size_t block_size = size_of_class(size_class);
    if (size > largest_block || block_size > spares.room) return ::operator delete(block);
    spares.room -= block_size;
    spares.lists[size_class] = new (block) Block{spares.lists[size_class]};
    // The link stays readable, or the leak checker would lose the rest of the list.
    poison(static_cast<Block*>(block) + 1, block_size - sizeof(Block));
}

void trim_frames() noexcept {
    for (std::size_t size_class = 0; size_class < spares.lists.size(); ++size_class) {
        while (Block* block = take_spare(size_class)) ::operator delete(block);
    }
}

}  // namespace hitchless::detail
