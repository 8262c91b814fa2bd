#include <sys/mman.h>
#include <unistd.h>

#include "platform/pages.hpp"

namespace hitchless::platform {

std::size_t page_size() noexcept {
    return static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::span<std::byte> map_pages(std::size_t size) noexcept {
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return {};
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);  // All of it is about to be written, so none is wasted.
#endif
    return {static_cast<std::byte*>(memory), size};
}

void unmap_pages(std::span<std::byte> pages) noexcept {
    munmap(pages.data(), pages.size());
}

}  // namespace hitchless::platform
