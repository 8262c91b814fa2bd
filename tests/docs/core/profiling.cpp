#include <memory>

#include "page.hpp"

namespace profiling_page {

struct Game {
    void step_physics();
    bool hitched = false;
};

namespace engine {

std::uint64_t begin_marker(const char* name, std::string_view text);
void end_marker(std::uint64_t marker);

struct Heap {
    void* allocate(std::size_t size, std::size_t alignment);
    void free(void* memory, std::size_t size);
};
extern Heap asset_heap;

}  // namespace engine

void intro(Game& game) {
#include "profiling/intro.inc"
}

void your_own_profiler() {
#include "profiling/your-own-profiler.inc"
}

void your_own_allocator() {
#include "profiling/your-own-allocator.inc"
}

}  // namespace profiling_page
