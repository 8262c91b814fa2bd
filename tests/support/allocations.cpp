#include "support/allocations.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {
constinit thread_local std::size_t allocations = 0;
}

std::size_t hitchless::test::allocations_so_far() noexcept {
    return allocations;
}

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HITCHLESS_SANITIZER_OWNS_HEAP
#endif
#endif

#ifdef HITCHLESS_SANITIZER_OWNS_HEAP

#include <sanitizer/allocator_interface.h>

namespace {
[[maybe_unused]] const int hooks_installed = __sanitizer_install_malloc_and_free_hooks(
    [](const volatile void*, std::size_t) { ++allocations; }, [](const volatile void*) {});
}  // namespace

#else

namespace {

#ifdef _WIN32
void* take_memory(std::size_t size, std::size_t alignment) noexcept {
    return _aligned_malloc(size, alignment);
}

void release_memory(void* memory) noexcept {
    _aligned_free(memory);
}
#else
void* take_memory(std::size_t size, std::size_t alignment) noexcept {
    void* memory = nullptr;
    return posix_memalign(&memory, std::max(alignment, sizeof memory), size) == 0 ? memory
                                                                                  : nullptr;
}

void release_memory(void* memory) noexcept {
    std::free(memory);
}
#endif

}  // namespace

// The array and nothrow forms call these.
void* operator new(std::size_t size, std::align_val_t alignment) {
    ++allocations;
    const auto unit = static_cast<std::size_t>(alignment);
    if (void* memory = take_memory(std::max(size, unit), unit)) return memory;
    throw std::bad_alloc();
}

void* operator new(std::size_t size) {
    return operator new(size, std::align_val_t{__STDCPP_DEFAULT_NEW_ALIGNMENT__});
}

void operator delete(void* memory) noexcept {
    release_memory(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    release_memory(memory);
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    release_memory(memory);
}

void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    release_memory(memory);
}

#endif
