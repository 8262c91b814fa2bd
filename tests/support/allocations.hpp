#pragma once

#include <cstddef>

namespace hitchless::test {

/// How often the calling thread has allocated from the heap.
std::size_t allocations_so_far() noexcept;

/// The heap allocations that `work()` makes on this thread, after as many runs to warm up.
template <class Work>
std::size_t warm_allocations(Work work, int runs = 100) {
    for (int run = 0; run < runs; ++run) work();
    const std::size_t before = allocations_so_far();
    for (int run = 0; run < runs; ++run) work();
    return allocations_so_far() - before;
}

}  // namespace hitchless::test
