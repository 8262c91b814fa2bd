#include "memory/buffer_pool.hpp"

#include <algorithm>

#include "memory/aligned_memory.hpp"
#include "memory/poison.hpp"

namespace hitchless::detail {
namespace {

/// Small blocks are rounded up so that any of a class will do. For large ones that wastes too much.
std::size_t block_size_for(std::size_t size) noexcept {
    constexpr std::size_t page = 4096;
    return size <= 4 * page ? size_of_class(size_class_of(size)) : (size + page - 1) / page * page;
}

}  // namespace

BufferPool::BufferPool(std::shared_ptr<Dispatcher> dispatcher, std::size_t spare_limit)
    : dispatcher_(std::move(dispatcher)), spare_limit_(spare_limit) {
    frees_memory = true;
}

Result<Buffer> BufferPool::allocate(std::size_t size) {
    if (size > largest_block) return heap_allocator().allocate(size);
    const std::size_t block_size = block_size_for(size);
    std::span<std::byte> block = take_spare(block_size);
    if (block.empty()) {
        // Room is made first, so that the heap can reuse it for this very block.
        trim_to(count_fresh(block_size));
        const Result<std::byte*> fresh = allocate_aligned(block_size);
        if (!fresh) {
            forget(block_size);
            return fail(fresh.error());
        }
        block = {*fresh, block_size};
    }
    poison(block.data() + size, block.size() - size);
    Buffer buffer(block, shared_from_this());
    buffer.truncate(size);
    return buffer;
}

void BufferPool::take_back(std::byte* memory, std::size_t size) noexcept {
    unpoison(memory, sizeof(Spare));
    poison(memory + sizeof(Spare), size - sizeof(Spare));
    auto* spare = new (memory) Spare(size);
    spare_bytes_ += size;
    if (returned_.push(*spare) == Pushed::refused) return free_aligned(reclaim(*spare).data());
    // The runtime keeps this pool alive until the job has run or been abandoned.
    if (spare_bytes_ > spare_limit_ && !trim_queued_.exchange(true)) submit(*dispatcher_, *this);
}

void BufferPool::close() noexcept {
    shelve(returned_.close());
    while (Spare* spare = by_age_.pop_front()) free_aligned(reclaim(*spare).data());
}

void BufferPool::run_on_worker() noexcept {
    trim_queued_ = false;
    trim_to(spare_limit_);
}

void BufferPool::abandon_on_worker() noexcept {
    // `close` follows, and frees everything.
}

void BufferPool::shelve(Inbox<Spare>::Batch returned) noexcept {
    while (!returned.empty()) {
        Spare& spare = returned.pop_newest();
        by_size_[size_class_of(spare.size)].push_front(spare);
        by_age_.push_back(spare);
    }
}

std::span<std::byte> BufferPool::reclaim(Spare& spare) noexcept {
    const std::size_t size = spare.size;
    spare_bytes_ -= size;
    std::destroy_at(&spare);
    unpoison(&spare, size);
    return {reinterpret_cast<std::byte*>(&spare), size};
}

std::span<std::byte> BufferPool::take_spare(std::size_t size) {
    const std::scoped_lock lock(mutex_);
    shelve(returned_.take());
    // The latest come first, as the likeliest to be in a cache.
    int tries = 16;
    for (Spare& spare : by_size_[size_class_of(size)]) {
        if (spare.size >= size && spare.size - size <= size / 16) return reclaim(spare);
        if (--tries == 0) break;
    }
    return {};
}

/// Counts a fresh block, and returns how much may stay spare beside it.
std::size_t BufferPool::count_fresh(std::size_t fresh_bytes) {
    const std::scoped_lock lock(mutex_);
    owned_bytes_ += fresh_bytes;
    const std::size_t in_use = owned_bytes_ - spare_bytes_;
    peak_in_use_ = std::max(peak_in_use_, in_use);
    constexpr std::size_t slack = std::size_t{2} << 20;
    return peak_in_use_ - in_use + slack;
}

void BufferPool::forget(std::size_t fresh_bytes) {
    const std::scoped_lock lock(mutex_);
    owned_bytes_ -= fresh_bytes;
    peak_in_use_ = owned_bytes_ - spare_bytes_;
}

void BufferPool::trim_to(std::size_t spare_bytes) {
    while (std::byte* block = take_excess(spare_bytes)) free_aligned(block);
}

std::byte* BufferPool::take_excess(std::size_t spare_bytes) {
    const std::scoped_lock lock(mutex_);
    shelve(returned_.take());
    if (spare_bytes_ <= spare_bytes || by_age_.empty()) return nullptr;
    Spare& oldest = *by_age_.pop_front();
    owned_bytes_ -= oldest.size;
    return reclaim(oldest).data();
}

}  // namespace hitchless::detail
