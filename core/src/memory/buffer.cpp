#include <hitchless/core/buffer.hpp>

#include "memory/aligned_memory.hpp"

namespace hitchless {
namespace {

class Heap final : public BufferAllocator, public Buffer::Owner {
public:
    Result<Buffer> allocate(std::size_t size) override {
        return detail::allocate_aligned(size).map([&](std::byte* memory) {
            // The heap outlives every buffer, so the pointer to it owns nothing.
            return Buffer({memory, size}, std::shared_ptr<Owner>(std::shared_ptr<void>(), this));
        });
    }

    void take_back(std::byte* memory, std::size_t /*size*/) noexcept override {
        detail::free_aligned(memory);
    }
};

}  // namespace

Buffer::Buffer(std::span<std::byte> memory, std::shared_ptr<Owner> owner) noexcept
    : data_(memory.data()),
      memory_size_(memory.size()),
      size_(memory.size()),
      owner_(std::move(owner)) {}

Result<Buffer> allocate_for_file(std::uint64_t size, std::size_t max_bytes,
                                 BufferAllocator& allocator) {
    if (size <= max_bytes) return allocator.allocate(static_cast<std::size_t>(size));
    return fail(ErrorCode::too_large,
                std::to_string(size) + " bytes is over the limit of " + std::to_string(max_bytes) +
                    " (ReadOptions::max_bytes, or AssetsOptions::max_file_bytes for a load)");
}

BufferAllocator& heap_allocator() noexcept {
    static constinit Heap heap;
    return heap;
}

}  // namespace hitchless
