#pragma once

#include <cstddef>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#endif

/// Lets AddressSanitizer catch uses of recycled memory. Free in other builds.
namespace hitchless::detail {

#if defined(__SANITIZE_ADDRESS__)
inline constexpr bool poisons_memory = true;
#elif defined(__has_feature)
inline constexpr bool poisons_memory = __has_feature(address_sanitizer);
#else
inline constexpr bool poisons_memory = false;
#endif

inline void poison(const void* memory, std::size_t size) noexcept {
    ASAN_POISON_MEMORY_REGION(memory, size);
}

inline void unpoison(const void* memory, std::size_t size) noexcept {
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
}

}  // namespace hitchless::detail
