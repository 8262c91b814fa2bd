#include "memory/buffer_pool.hpp"

#include "memory/aligned_memory.hpp"
#include "memory/poison.hpp"

namespace hitchless::detail {

BufferPool::BufferPool(std::shared_ptr<Dispatcher> dispatcher, std::size_t spare_limit)
    : dispatcher_(std::move(dispatcher)), spare_limit_(spare_limit) {
    job_priority = Priority::urgent;
}

Result<Buffer> BufferPool::allocate(std::size_t size) {
    if (size > largest_block) return heap_allocator().allocate(size);
    const std::size_t size_class = size_class_of(size);
    const std::size_t block_size = size_of_class(size_class);
    Result<std::byte*> block = take_spare(size_class);
    if (*block == nullptr) block = allocate_aligned(block_size);
    if (!block) return fail(block.error());
    poison(*block + size, block_size - size);
    Buffer buffer({*block, block_size}, shared_from_this());
    buffer.truncate(size);
    return buffer;
}

void BufferPool::take_back(std::byte* memory, std::size_t size) noexcept {
    unpoison(memory, sizeof(Spare));
    poison(memory + sizeof(Spare), size - sizeof(Spare));
    auto* spare = new (memory) Spare(size);
    spare_bytes_ += size;
    if (returned_.push(*spare) == Pushed::refused) return free_aligned(reclaim(*spare));
    // The runtime keeps this pool alive until the job has run or been abandoned.
    if (spare_bytes_ > spare_limit_ && !trim_queued_.exchange(true)) submit(*dispatcher_, *this);
}

void BufferPool::close() noexcept {
    shelve(returned_.close());
    while (Spare* spare = by_age_.pop_front()) free_aligned(reclaim(*spare));
}

void BufferPool::run_on_worker() noexcept {
    trim_queued_ = false;
    while (std::byte* block = take_excess()) free_aligned(block);
}

void BufferPool::abandon_on_worker() noexcept {
    // `close` follows, and frees everything.
}

void BufferPool::shelve(Inbox<Spare>::Batch returned) noexcept {
    while (!returned.empty()) {
        Spare& spare = returned.pop_newest();
        by_size_[size_class_of(spare.size)].push_back(spare);
        by_age_.push_back(spare);
    }
}

std::byte* BufferPool::reclaim(Spare& spare) noexcept {
    const std::size_t size = spare.size;
    spare_bytes_ -= size;
    std::destroy_at(&spare);
    unpoison(&spare, size);
    return reinterpret_cast<std::byte*>(&spare);
}

std::byte* BufferPool::take_spare(std::size_t size_class) {
    const std::scoped_lock lock(mutex_);
    shelve(returned_.take());
    // The latest is the likeliest to be in a cache.
    Spare* spare = by_size_[size_class].pop_back();
    return spare != nullptr ? reclaim(*spare) : nullptr;
}

std::byte* BufferPool::take_excess() {
    const std::scoped_lock lock(mutex_);
    shelve(returned_.take());
    if (spare_bytes_ <= spare_limit_ || by_age_.empty()) return nullptr;
    return reclaim(*by_age_.pop_front());
}

}  // namespace hitchless::detail
