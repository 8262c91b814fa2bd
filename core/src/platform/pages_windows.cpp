#include <atomic>
#include <cstdint>
#include <new>

#include "platform/pages.hpp"
#include "platform/win32.hpp"

// Windows takes back the memory of any pages, but their addresses only a whole allocation at a
// time. So each allocation starts with one more page, which counts the bytes that are still mapped.
// That page also keeps two allocations from ever forming one run.
namespace hitchless::platform {
namespace {

using MappedBytes = std::atomic<std::size_t>;

}  // namespace

std::size_t page_size() noexcept {
    SYSTEM_INFO system{};
    GetSystemInfo(&system);
    return system.dwPageSize;
}

std::span<std::byte> map_pages(std::size_t size) noexcept {
    static const std::size_t page = page_size();
    if (size > SIZE_MAX - page) return {};
    void* start = VirtualAlloc(nullptr, page + size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (start == nullptr) return {};
    new (start) MappedBytes(size);
    return {static_cast<std::byte*>(start) + page, size};
}

void unmap_pages(std::span<std::byte> pages) noexcept {
    MEMORY_BASIC_INFORMATION region{};
    VirtualQuery(pages.data(), &region, sizeof region);
    VirtualFree(pages.data(), pages.size(), MEM_DECOMMIT);
    auto& mapped = *static_cast<MappedBytes*>(region.AllocationBase);
    // Acquire-release: the thread that releases the addresses comes after all use of them.
    if (mapped.fetch_sub(pages.size(), std::memory_order_acq_rel) == pages.size()) {
        VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
    }
}

}  // namespace hitchless::platform
