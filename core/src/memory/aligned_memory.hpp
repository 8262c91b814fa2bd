#pragma once

#include <cstddef>
#include <new>
#include <string>

#include <hitchless/core/buffer.hpp>

namespace hitchless::detail {

inline Failure out_of_memory(std::size_t size) {
    return fail(ErrorCode::too_large, "out of memory for " + std::to_string(size) + " bytes");
}

inline Result<std::byte*> allocate_aligned(std::size_t size) {
    void* memory = ::operator new(size, std::align_val_t{Buffer::alignment}, std::nothrow);
    if (memory != nullptr) return static_cast<std::byte*>(memory);
    return out_of_memory(size);
}

inline void free_aligned(void* memory) noexcept {
    ::operator delete(memory, std::align_val_t{Buffer::alignment});
}

}  // namespace hitchless::detail
