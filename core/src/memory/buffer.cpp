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

BufferAllocator& heap_allocator() noexcept {
    static constinit Heap heap;
    return heap;
}

}  // namespace hitchless
